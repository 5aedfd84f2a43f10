"""A library of evaluation data, apart from the user's own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from shotseek.cli.options import open_library
from shotseek.cli.output import say
from shotseek.cli.progress import shown_progress

if TYPE_CHECKING:
    from shotseek.library import Library

KeptLibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library",
        metavar="DIR",
        description="Keep the index here, for reuse. Default: discard it.",
    ),
]


@contextmanager
def indexed(
    paths: Sequence[Path], folder: Path | None, model: Path | None, channels: str | None = None
) -> Iterator[Library]:
    with (
        TemporaryDirectory(prefix="shotseek-", ignore_cleanup_errors=True) as scratch,
        open_library(folder or Path(scratch), model) as library,
    ):
        with shown_progress() as progress:
            report = library.index(paths, photos=True, channels=channels, progress=progress)
        for warning in report.warnings:
            say(f"Warning: {warning}")
        yield library
