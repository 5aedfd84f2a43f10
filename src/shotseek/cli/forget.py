"""`shotseek forget`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import JsonOption, LibraryOption, open_library
from shotseek.cli.output import counted, print_json


def forget(
    paths: Annotated[list[Path], typer.Argument(description="Folders or files.", readable=False)],
    library: LibraryOption = None,
    json: JsonOption = False,
) -> None:
    """Take footage out of the library. The files and their labels are kept."""
    with open_library(library) as opened:
        count = opened.forget(paths)
    if json:
        print_json([{"forgotten": count}])
    else:
        print(f"Forgot {counted(len(paths), 'path')}. Videos and photos removed: {count:,}.")
        print("To bring a path back, name it to `index`.")
