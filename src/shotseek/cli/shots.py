"""`shotseek shots`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import (
    ExportOption,
    HandlesOption,
    JsonOption,
    WorkersOption,
)
from shotseek.cli.output import clock, print_json, print_table, say, short
from shotseek.values.videos import Shot


def shots(
    files: Annotated[list[Path], typer.Argument(description="Videos, or folders.", readable=False)],
    export: ExportOption = None,
    handles: HandlesOption = 0.0,
    workers: WorkersOption = None,
    json: JsonOption = False,
    library: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """List the shots of videos. Needs no library."""
    from shotseek.indexing.shots import find_shots
    from shotseek.store.paths import absolute

    found: list[Shot] = []
    troubled = False
    for file in find_shots(map(absolute, files), workers):
        if file.error or file.damage:
            troubled = True
            say(f"Error: {file.error}" if file.error else f"partial: {file.path}: {file.damage}")
        if json:
            print_json(file.shots)
        found += file.shots
    if found and not json:
        _print(found)
    if export and found:
        from shotseek.export import export as write

        for warning in write(found, export, handles=handles):
            say(f"Warning: {warning}")
    if troubled:
        raise typer.Exit(3 if found else 1)


def _print(found: list[Shot]) -> None:
    headers = ("Start", "End", "First frame", "Last frame", "Begins with", "File")
    rows = (
        (
            clock(shot.start),
            clock(shot.end),
            shot.first_frame,
            shot.last_frame,
            shot.transition,
            short(shot.path),
        )
        for shot in found
    )
    print_table(headers, rows, right=headers[:4])
