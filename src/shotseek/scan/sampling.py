"""Choosing the frames to decode: few at first, then more wherever a transition may hide."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from shotseek.media.reader import Reader
from shotseek.media.small import Shrinker
from shotseek.media.table import Table
from shotseek.vision.cuts import CONTEXT, may_hide_cut, may_hide_transition, stands_out
from shotseek.vision.looks import Look, look_at
from shotseek.vision.timeline import Timeline

STEP_SECONDS = 0.25
"""The longest wait for a frame in a stretch that is watched."""

_LONGEST_SKIP = 2.1
_SPIKE, _INTRA_STEP = 2.0, 1.15
_RECENT = 4


def sample(reader: Reader, table: Table, watched: range) -> Timeline:
    """Enough frames to place every transition, and four a second of those that are `watched`.

    Elsewhere a GOP is left undecoded if its keyframes agree and its packet sizes are even.
    """
    regular = regular_frames(table)
    jumps = _size_jumps(table)
    wanted = set(table.keyframes.tolist()).intersection(regular) | {0, table.frames - 1}
    wanted.update(frame for frame in regular if frame in watched)
    sampler = _Sampler(reader, table)
    for old, new in pairwise(sorted(wanted)):
        if table.times[new] - table.times[old] > _LONGEST_SKIP:
            wanted.update(_inside(regular, old, new))
    for jump in jumps:
        wanted.update(jump)
    while sampler.look(wanted):
        wanted = _doubtful_frames(sampler.timeline, regular)
    return sampler.timeline


class _Sampler:
    def __init__(self, reader: Reader, table: Table) -> None:
        self.timeline = Timeline(table.times.tolist())
        self._reader, self._frames = reader, table.frames
        self._shrinker = Shrinker()
        self._decoded: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def look(self, frames: Iterable[int]) -> bool:
        """Add these frames to the timeline, and say whether any was new."""
        new = {f for f in frames if 0 <= f < self._frames and f not in self.timeline.looks}
        # Frames that were decoded on the way to others are kept: they may be wanted next.
        for number, frame in self._reader.read(new - self._decoded.keys()):
            if number not in self._decoded:
                self._decoded[number] = self._shrinker.shrink(frame)
        looks: dict[int, Look] = {f: look_at(*self._decoded[f]) for f in new & self._decoded.keys()}
        self.timeline.add(looks)
        return bool(looks)


def _doubtful_frames(timeline: Timeline, regular: list[int]) -> set[int]:
    doubtful: set[int] = set()
    steps = timeline.steps()
    for gap, (old, new) in enumerate(pairwise(timeline.frames)):
        if skipped := _inside(regular, old, new):
            if may_hide_transition(steps[gap]):
                doubtful.update(skipped)
        elif may_hide_cut(steps, gap):
            if new - old > 1:
                doubtful.update(range(old, new + 2))
            elif not stands_out(steps, gap):
                doubtful.update(range(old - CONTEXT, new + CONTEXT + 1))
    return doubtful


def _inside(frames: list[int], old: int, new: int) -> list[int]:
    return frames[bisect_right(frames, old) : bisect_left(frames, new)]


def _anchors(table: Table) -> np.ndarray:
    """The packets of frames that are decoded before all those shown after them: I and P."""
    packets = table.packets[table.packets["shown"] == 1]
    return packets[packets["frame"] == np.maximum.accumulate(packets["frame"])]


def regular_frames(table: Table) -> list[int]:
    """A frame at least every step, each the cheapest to decode that is far enough along."""
    reach = (np.searchsorted(table.times, table.times + STEP_SECONDS + 1e-4, "right") - 1).tolist()
    kinds = (table.keyframes.tolist(), _anchors(table)["frame"].tolist())
    regular = [0]
    while (last := regular[-1]) < table.frames - 1:
        farthest = min(max(reach[last], last + 1), table.frames - 1)
        cheap = (_inside(frames, last, farthest + 1) for frames in kinds)
        regular.append(next((frames[-1] for frames in cheap if frames), farthest))
    return regular


def _size_jumps(table: Table) -> list[tuple[int, int]]:
    """Pairs of frames between which the packet sizes hint at a cut.

    They catch what the pictures on either side cannot: a brief insert, or a jump within a scene.
    """
    anchors = _anchors(table)
    frames = anchors["frame"]
    predicted = np.flatnonzero(anchors["key"] == 0)
    if not len(predicted):
        ratios = anchors["size"][1:] / anchors["size"][:-1]
        jumps = 1 + np.flatnonzero(np.maximum(ratios, 1 / ratios) > _INTRA_STEP)
    elif len(predicted) > _RECENT:
        sizes = anchors["size"][predicted]
        recent = np.lib.stride_tricks.sliding_window_view(sizes[:-1], _RECENT)
        later = sizes[_RECENT:]
        # Rate control may answer a cut to a plainer picture with a fall, not a spike.
        jumped = (later > _SPIKE * recent.max(axis=1)) | (later * _SPIKE < recent.min(axis=1))
        jumps = predicted[_RECENT:][jumped]
    else:
        return []
    return list(zip(frames[jumps - 1].tolist(), frames[jumps].tolist(), strict=True))
