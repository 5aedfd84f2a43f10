"""`shotseek status`."""

from typing import Annotated

import typer

from shotseek.cli.options import JsonOption, LibraryOption, open_library
from shotseek.cli.output import clock, counted, plain, print_json, print_table, say, short
from shotseek.values.reports import Summary
from shotseek.values.videos import VideoStatus

_EMPTY = "The library is empty. Add footage with: shotseek index FOLDER"


def status(
    videos: Annotated[bool, typer.Option("--videos", description="List every video.")] = False,
    check: Annotated[
        bool, typer.Option("--check", description="Read the whole library, and report any damage.")
    ] = False,
    library: LibraryOption = None,
    json: JsonOption = False,
) -> None:
    """Show what the library holds."""
    with open_library(library) as opened:
        if check:
            _report_check(opened.check(), json=json)
        elif videos:
            (print_json if json else _print_videos)(opened.videos())
        elif json:
            print_json([opened.status()])
        else:
            _print_summary(opened.status())


def _report_check(faults: list[str], *, json: bool) -> None:
    if json:
        print_json([{"sound": not faults, "faults": faults}])
    else:
        print(*map(plain, faults or ["The library is sound."]), sep="\n")
    if faults:
        say("Run `shotseek index` to repair what can be recomputed.")
        raise typer.Exit(1)


def _print_summary(summary: Summary) -> None:
    print(f"Library   {plain(summary.library)} ({summary.bytes / 1e6:,.1f} MB)")
    if not summary.states:
        say(_EMPTY)
        return
    states = (f"{count:,} {state}" for state, count in summary.states.items())
    channels = (
        name if share == 1 else f"{name} ({share:.0%})"
        for name, share in summary.channels.items()
        if share
    )
    print(f"Files     {', '.join(states)}")
    print(
        f"Footage   {clock(summary.duration)} in {counted(summary.shots, 'shot')} "
        f"and {counted(summary.moments, 'moment')}"
    )
    print(f"Channels  {', '.join(channels) or 'none yet'}")


def _print_videos(videos: list[VideoStatus]) -> None:
    if not videos:
        say(_EMPTY)
        return
    headers = ("State", "Duration", "Size", "Timecode", "Shots", "Moments", "File")
    rows: list[tuple[object, ...]] = []
    for video in videos:
        facts: tuple[object, ...] = (None,) * 5
        if video.duration is not None:
            size = f"{video.width}x{video.height}"
            facts = (clock(video.duration), size, video.timecode, video.shots, video.moments)
        rows.append((video.state, *facts, short(video.path)))
        notes = [f"also {short(path)}" for path in video.paths if path != video.path]
        if video.reason and video.state != "offline":
            notes.append(video.reason)
        rows += [(*(None,) * 6, f"  {note}") for note in notes]
    print_table(headers, rows, right=("Duration", "Shots", "Moments"))
