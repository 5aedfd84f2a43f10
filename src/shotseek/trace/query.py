"""Tracing a file, be it a still or a clip."""

import math
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from shotseek.errors import ShotseekError, Unsupported
from shotseek.media.frames import frames_between
from shotseek.media.info import read_info
from shotseek.media.stills import read_still
from shotseek.media.suffixes import PHOTO_SUFFIXES
from shotseek.store.columns import SIGNATURES
from shotseek.store.snapshot import Snapshot
from shotseek.trace.edit import trace_edit
from shotseek.trace.pictures import SIDE, Luma, grey
from shotseek.trace.reel import Reel
from shotseek.trace.sources import Sources
from shotseek.trace.still import trace_still
from shotseek.values.traces import Match

_SMALLEST_SIDE = 16


def trace(snapshot: Snapshot, file: Path, progress: Callable[[float], None]) -> list[Match]:
    if not file.is_file():
        raise ShotseekError(f"{file} is not a file. Give the path of a picture or a video.")
    if not snapshot.covered(SIGNATURES):
        raise ShotseekError("The library holds no footage yet. Run `shotseek index FOLDER` first.")
    sources = Sources(snapshot)
    if (still := _read_if_still(file)) is not None:
        _check_size(file, *still.shape)
        return trace_still(sources, still)
    info = read_info(file)
    frames = ((time, grey(picture)) for time, picture in frames_between(file, 0, math.inf, SIDE))
    reel = Reel(frames, period=float(1 / info.rate))
    if not reel.has(0):
        return []
    _check_size(file, *reel[0].shape)
    if not reel.has(1):
        return trace_still(sources, reel[0])
    return trace_edit(sources, reel, lambda time: progress(time / max(info.duration, time, 1e-3)))


def _read_if_still(file: Path) -> Luma | None:
    """Content decides, but a file named as a picture is refused as a picture."""
    if file.suffix.lower() in PHOTO_SUFFIXES:
        return grey(read_still(file, longest=SIDE))
    # A GIF may move, and the video reader takes it either way.
    with file.open("rb") as opened, suppress(Unsupported):
        return None if opened.read(3) == b"GIF" else grey(read_still(file, longest=SIDE))
    return None


def _check_size(file: Path, *sides: int) -> None:
    if min(sides) < _SMALLEST_SIDE:
        raise ShotseekError(
            f"{file} is too small or too narrow to trace. Use a copy of the whole frame, "
            f"at least {_SMALLEST_SIDE} pixels each way."
        )
