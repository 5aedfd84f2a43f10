"""`shotseek search`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from shotseek.cli.options import (
    ExportOption,
    HandlesOption,
    JsonOption,
    LibraryOption,
    ModelOption,
    open_library,
)
from shotseek.cli.output import clock, print_json, print_table, say, short
from shotseek.errors import UsageError
from shotseek.values.hits import Hit
from shotseek.values.pictures import Box


def _option(metavar: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, description=text, show_default=False, **more)


def search(
    words: Annotated[list[str] | None, typer.Argument(description="What the shot shows.")] = None,
    like: Annotated[
        str | None, _option("FILE[@SECONDS]", "A picture, a frame of a video, or a hit's id.")
    ] = None,
    box: Annotated[
        str | None, _option("X,Y,W,H", "Find what this part of the picture holds, in pixels.")
    ] = None,
    yes: Annotated[list[str] | None, _option("ID", "A hit that is right. Repeatable.")] = None,
    no: Annotated[list[str] | None, _option("ID", "A hit that is wrong. Repeatable.")] = None,
    folder: Annotated[Path | None, _option("FOLDER", "Only videos in it.", "--in")] = None,
    tag: Annotated[str | None, _option("NAME", "Only videos with this tag.")] = None,
    since: Annotated[str | None, _option("YYYY-MM-DD", "Recorded from.")] = None,
    until: Annotated[str | None, _option("YYYY-MM-DD", "Recorded up to.")] = None,
    min_duration: Annotated[float | None, _option("SECONDS", "Videos at least so long.")] = None,
    max_duration: Annotated[float | None, _option("SECONDS", "Videos at most so long.")] = None,
    min_resolution: Annotated[int | None, _option("PIXELS", "Shorter side, such as 1080.")] = None,
    max_resolution: Annotated[int | None, _option("PIXELS", "Shorter side, at most.")] = None,
    per_video: Annotated[bool, typer.Option("--per-video", description="One hit a video.")] = False,
    limit: Annotated[int, typer.Option(ge=1, metavar="N", description="How many hits.")] = 20,
    offset: Annotated[int, _option("N", "Skip this many hits.", ge=0)] = 0,
    save: Annotated[str | None, _option("NAME", "Keep this search and its judgements.")] = None,
    saved: Annotated[str | None, _option("NAME", "Start from a saved search.")] = None,
    export: ExportOption = None,
    handles: HandlesOption = 0.0,
    library: LibraryOption = None,
    model: ModelOption = None,
    json: JsonOption = False,
) -> None:
    """Find shots by words, a picture, or a box in a picture."""
    with open_library(library, model) as opened:
        hits = opened.search(
            " ".join(words or ()),
            like=like,
            box=None if box is None else _parse_box(box),
            yes=yes or (),
            no=no or (),
            limit=limit,
            offset=offset,
            per_video=per_video,
            folder=folder,
            tag=tag,
            since=since,
            until=until,
            min_duration=min_duration,
            max_duration=max_duration,
            min_resolution=min_resolution,
            max_resolution=max_resolution,
            saved=saved,
            save=save,
        )
        if json:
            print_json(hits)
        elif hits:
            _print_hits(hits)
        if not hits:
            say("Nothing was found.")
        elif all(hit.weak for hit in hits):
            say("Nothing is a good match. These are only the nearest.")
        if export and hits:
            for warning in opened.export(hits, export, handles=handles):
                say(warning)


def _parse_box(text: str) -> Box:
    """Search itself checks the numbers, and rounds them."""
    try:
        x, y, w, h = (float(side) for side in text.split(","))
    except ValueError:
        raise UsageError(f"{text!r} is not a box. Give X,Y,W,H, such as 40,30,200,180.") from None
    return cast(Box, (x, y, w, h))


def _print_hits(hits: Sequence[Hit]) -> None:
    columns = {
        "Score": [f"{hit.score:.3f}" for hit in hits],
        "Match": ["weak" if hit.weak else "" for hit in hits],
        "Start": [clock(hit.start) for hit in hits],
        "End": [clock(hit.end) for hit in hits],
        "Box": [",".join(map(str, hit.box or ())) for hit in hits],
        "Id": [hit.id for hit in hits],
        "File": [str(short(hit.path)) for hit in hits],
        "State": ["" if os.path.exists(hit.path) else "offline" for hit in hits],
    }
    used = {header: cells for header, cells in columns.items() if any(cells)}
    print_table(list(used), zip(*used.values(), strict=True), right={"Score", "Start", "End"})
