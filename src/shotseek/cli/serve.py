"""`shotseek serve`."""

import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import LibraryOption, ModelOption, open_library
from shotseek.cli.output import say


def serve(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", description="Folders or files to add. Default: carry on."),
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(ge=0, le=65535, metavar="N", description="Default: 7468, or else a free one."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", description="Only print the address.")
    ] = False,
    photos: Annotated[bool, typer.Option("--photos", description="Index photos too.")] = False,
    library: LibraryOption = None,
    model: ModelOption = None,
) -> None:
    """Open the page in a browser, and index behind it."""
    import logging
    import webbrowser

    from shotseek.web.server import open_server

    # Uvicorn raises a signal again once it has stopped, which would skip the clearing up.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # A search waits this long for the interpreter each time that indexing holds it.
    sys.setswitchinterval(0.001)
    # It warns, harmlessly, when a conversion ends just as it is being killed.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    with (
        suppress(KeyboardInterrupt),
        open_library(library, model) as opened,
        open_server(opened, paths or (), port=port, photos=photos) as server,
    ):
        print(server.address, flush=True)
        say("Open this address in a browser. Press Ctrl+C to stop; the next `serve` carries on.")
        if not no_browser:
            # Opening may not return until the browser closes.
            threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.run()
