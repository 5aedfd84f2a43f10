"""`shotseek tag`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import (
    ExportOption,
    HandlesOption,
    JsonOption,
    LibraryOption,
    ModelOption,
    open_library,
)
from shotseek.cli.output import clock, plain, print_json, print_table, say, short
from shotseek.values.tags import ClipTag


def tag(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="PATH", description="Indexed files or folders. Default: all."),
    ] = None,
    absent_too: Annotated[
        bool, typer.Option("--all", description="Also print the tags judged absent.")
    ] = False,
    only: Annotated[str | None, typer.Option(metavar="TAG", description="Just this tag.")] = None,
    moments: Annotated[
        int,
        typer.Option(ge=1, metavar="N", description="How many moments --json gives for each tag."),
    ] = 3,
    export: ExportOption = None,
    handles: HandlesOption = 0.0,
    as_json: JsonOption = False,
    folder: LibraryOption = None,
    model: ModelOption = None,
) -> None:
    """Print each clip's tags, with their probabilities and best moments."""
    waiting: list[Path] = []
    with open_library(folder, model) as library:
        found = library.tag(
            paths or (), all=absent_too, only=only, moments=moments, on_undescribed=waiting.append
        )
        if as_json:
            print_json(found)
        elif found:
            _print(found)
        if not found:
            say("No clip has a tag. `--all` shows each probability.")
        if export:
            for warning in library.export(found, export, handles, tagged=paths or ()):
                say(warning)
    for path in waiting:
        say(f"{plain(path)} is not described yet, so it was not judged. Run `shotseek index`.")
    if waiting:
        raise typer.Exit(3)


def _print(found: list[ClipTag]) -> None:
    rows = [
        [
            clip.tag,
            "yes" if clip.present else "no",
            f"{clip.score:.2f}",
            clip.source,
            " to ".join(clock(at) for best in clip.moments[:1] for at in (best.start, best.end)),
            short(clip.path),
        ]
        for clip in found
    ]
    print_table(["tag", "present", "score", "by", "best moment", "clip"], rows, right={"score"})
