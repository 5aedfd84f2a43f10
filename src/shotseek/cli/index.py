"""`shotseek index`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import JsonOption, LibraryOption, ModelOption, WorkersOption, open_library
from shotseek.cli.output import clock, counted, print_json, say, short
from shotseek.cli.progress import shown_progress
from shotseek.errors import UsageError
from shotseek.values.reports import IndexReport


def index(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            description="Folders or files. Default: those indexed before.", readable=False
        ),
    ] = None,
    photos: Annotated[
        bool, typer.Option("--photos", description="Index still pictures too.")
    ] = False,
    channels: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", description="Some of meaning, color, texture, layout. Default: all."
        ),
    ] = None,
    neighbours: Annotated[
        bool,
        typer.Option(
            "--neighbours", description="Also store the frames either side of each keyframe."
        ),
    ] = False,
    workers: WorkersOption = None,
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", description="Work on this Dask scheduler's machines."),
    ] = None,
    library: LibraryOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Add footage to the library. A second run does only what is new."""
    with open_library(library, model) as opened:
        if not paths and not opened.folders():
            raise UsageError("Name a folder of videos: shotseek index FOLDER")
        try:
            with shown_progress() as progress:
                report = opened.index(
                    paths or (),
                    photos=photos,
                    channels=channels,
                    neighbours=neighbours,
                    workers=workers,
                    cluster=cluster,
                    progress=progress,
                )
        except KeyboardInterrupt:
            say("Stopped. What was done is saved, and the next `index` carries on.")
            sys.stdout.flush()
            # A normal exit would wait for whatever the describing threads are computing.
            os._exit(130)
        tell(report, json=json)
        if report.problems:
            usable = sum(problem.state == "partial" for problem in report.problems)
            seen = report.added + report.recognised + report.unchanged + usable
            raise typer.Exit(3 if seen else 1)


def tell(report: IndexReport, *, json: bool = False) -> None:
    for warning in report.warnings:
        say(f"Warning: {warning}")
    for problem in report.problems:
        say(f"{problem.state}: {short(problem.path)}: {problem.reason}")
    if json:
        print_json([report])
        return
    parts = []
    if report.added:
        length = f"{clock(report.seconds)} of video, " if report.seconds else ""
        files, moments = counted(report.added, "file"), counted(report.moments, "moment")
        parts.append(f"Indexed {files}: {length}{moments}.")
    if report.recognised:
        parts.append(f"Recognised {counted(report.recognised, 'moved or copied file')}.")
    if report.unchanged:
        parts.append(f"{counted(report.unchanged, 'file')} had not changed.")
    if report.problems:
        parts.append(f"{counted(len(report.problems), 'file')} could not be indexed in full.")
    print(" ".join(parts) or "Found no videos there. To index still pictures, add --photos.")
