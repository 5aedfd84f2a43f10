"""Options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from shotseek.library import Library


def _writable(file: Path | None) -> Path | None:
    """Refuse a bad target before the work, and not after it."""
    if file:
        from shotseek.export import check_target

        check_target(file)
    return file


LibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library",
        metavar="DIR",
        description="The library folder. Default: SHOTSEEK_LIBRARY, else your data folder.",
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option(
        "--model",
        metavar="DIR",
        description="A folder of SigLIP weights. Default: SHOTSEEK_MODEL, else one download.",
    ),
]
JsonOption = Annotated[bool, typer.Option("--json", description="Print one JSON object per line.")]
ExportOption = Annotated[
    Path | None,
    typer.Option(
        "--export",
        metavar="FILE",
        callback=_writable,
        description="Also write a .csv, .xlsx, .json, .otio, .edl, .xml, .mp4 or .html file.",
    ),
]
HandlesOption = Annotated[
    float,
    typer.Option(
        ge=0, metavar="SECONDS", description="Extra time either side of each exported clip."
    ),
]
WorkersOption = Annotated[
    int | None, typer.Option(ge=1, le=256, metavar="N", description="Cores to use. Default: all.")
]


def open_library(folder: Path | None, model: Path | None = None) -> Library:
    from shotseek.library import Library

    return Library(folder, model=model)
