"""Results as tables, timelines, a video or a contact sheet. The file's suffix picks the format."""

import math
import os
from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from pathlib import Path

from shotseek.errors import UsageError
from shotseek.export.pieces import Piece, Result, Source, pieces_of
from shotseek.export.target import SUFFIXES, TABLES, check_target, drafted
from shotseek.values.videos import VideoStatus

__all__ = ["SUFFIXES", "TABLES", "check_target", "export"]

_Writer = Callable[[Sequence[Piece], str, Path], list[str]]
_WRITERS = {".otio": "otio", ".edl": "edl", ".xml": "fcp", ".mp4": "reel", ".html": "sheet"}


def export(
    results: Iterable[Result],
    file: str | os.PathLike[str],
    handles: float = 0.0,
    *,
    clips: Sequence[VideoStatus] | None = None,
    find: Callable[[Result], Source | None] = lambda _: None,
) -> list[str]:
    """Write the file whole or not at all. Returns what its format could not hold.

    `handles` adds seconds either side of each clip of a timeline or video. A table of tags gets a
    row for each of `clips`. `find` gives what a library knows of a result's video; failing that,
    the video itself is read.
    """
    if not (math.isfinite(handles) and handles >= 0):
        raise UsageError(f"{handles} is not a length for handles. Give seconds from 0.")
    listed = list(results)
    target = check_target(file, {result.path for result in listed})
    suffix = target.suffix.lower()
    if suffix in TABLES:
        from shotseek.export.rows import table_of
        from shotseek.export.tables import export_table

        export_table(table_of(listed, clips), target)
        return []
    whole_clips = suffix not in (".mp4", ".html")
    pieces, warnings = pieces_of(listed, find, 0 if suffix == ".html" else handles, whole_clips)
    if suffix == ".mp4" and not pieces:
        return [f"There is nothing to put in a video, so {target} was not written."]
    write: _Writer = import_module(f"{__name__}.{_WRITERS[suffix]}").write
    with drafted(target) as draft:
        return warnings + write(pieces, target.stem, draft)
