"""The server behind `shotseek serve`."""

import secrets
import socket
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import uvicorn

from shotseek.errors import ShotseekError
from shotseek.library import Library
from shotseek.values.hits import Query
from shotseek.web.app import create_app
from shotseek.web.context import Context
from shotseek.web.indexer import existing

USUAL_PORT = 7468
_LOOPBACK = "127.0.0.1"


class Server:
    def __init__(self, context: Context, listener: socket.socket) -> None:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{_LOOPBACK}:{port}/?token={token}"
        self._listener = listener
        # Connections inherit this. Without it each body waits 40 ms for its headers' receipt.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(
            create_app(context, token=token, port=port),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Answer requests until Ctrl+C, or until `stop` is called from another thread."""
        self._uvicorn.run([self._listener])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


@contextmanager
def open_server(
    library: Library, paths: Sequence[Path] = (), *, port: int | None = None, photos: bool = False
) -> Iterator[Server]:
    """Listen on loopback, and index in the background until the block ends."""
    paths = [existing(path) for path in paths]
    with (
        _listen(port) as listener,
        tempfile.TemporaryDirectory(prefix="shotseek-", ignore_cleanup_errors=True) as scratch,
    ):
        context = Context(library, Path(scratch))
        context.indexer.add(paths, photos=photos)
        ending = threading.Event()
        warming = threading.Thread(target=_warm_up, args=(library, ending))
        warming.start()
        try:
            yield Server(context, listener)
        finally:
            ending.set()
            context.indexer.pause()
            warming.join()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        # The same port each time keeps bookmarks working, but any will do.
        with suppress(OSError):
            return socket.create_server((_LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((_LOOPBACK, port or 0))
    except OSError as error:
        raise ShotseekError(
            f"Port {port} cannot be used: {error.strerror}. Give another with --port."
        ) from error


def _warm_up(library: Library, ending: threading.Event) -> None:
    """Load what searches need while the browser opens. A real search will report any fault."""
    with suppress(ShotseekError):
        library.find(Query(words="a video"), limit=1)
    from shotseek.media.preview import to_png

    picture = to_png(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
    for box in (None, (16, 16, 32, 32)):
        with suppress(ShotseekError):
            if not ending.is_set():
                library.find(Query(like=picture, box=box), limit=1)
