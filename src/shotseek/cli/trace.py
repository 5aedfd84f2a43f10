"""`shotseek trace`."""

from pathlib import Path
from typing import Annotated

import typer

from shotseek.cli.options import (
    ExportOption,
    HandlesOption,
    JsonOption,
    LibraryOption,
    open_library,
)
from shotseek.cli.output import clock, print_json, print_table, say, short
from shotseek.values.traces import Match

_SHORTEST_GAP = 0.1


def trace(
    file: Annotated[Path, typer.Argument(metavar="FILE", description="A picture or a video.")],
    export: ExportOption = None,
    handles: HandlesOption = 0.0,
    as_json: JsonOption = False,
    folder: LibraryOption = None,
) -> None:
    """Find where a still, or each piece of an edited clip, came from."""
    from rich.console import Console
    from rich.progress import Progress

    if export:
        from shotseek.export import check_target

        check_target(export, [file])
    console = Console(stderr=True)
    with open_library(folder) as library:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Tracing", total=None)
            matches = library.trace(file, lambda done: bar.update(task, total=1, completed=done))
        if as_json:
            print_json(matches)
        elif matches:
            _print(matches)
        if not matches:
            say("Not found: no footage in this library is the source.")
        if not all(match.verified for match in matches):
            say("A source is offline, so it may be another take. Connect it and trace again.")
        if export:
            for warning in library.export(matches, export, handles):
                say(warning)


def _print(matches: list[Match]) -> None:
    if not matches[0].query_end:
        rows = [[_exact(match.start), *_judged(match)] for match in matches]
        print_table(["time", "score", "notes", "source"], rows, right={"time"})
        return
    rows, reached = [], 0.0
    for match in matches:
        if match.query_start - reached > _SHORTEST_GAP:
            rows.append([_exact(reached), _exact(match.query_start), "", "", "", "", "(not found)"])
        times = match.query_start, match.query_end, match.start, match.end
        rows.append([*map(_exact, times), *_judged(match)])
        reached = match.query_end
    headers = ["from", "to", "source in", "source out", "score", "notes", "source"]
    print_table(headers, rows, right=headers[:4])


def _judged(match: Match) -> list[str]:
    notes = ["mirrored"] * match.mirrored + ["offline"] * (not match.verified)
    return [f"{match.score:.2f}", ", ".join(notes), str(short(match.path))]


def _exact(seconds: float) -> str:
    """To the millisecond, which names a frame."""
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{clock(whole).removesuffix('.0')}.{milliseconds:03}"
