"""What the frame table says, before any decoding, about which frames are worth a look."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from shotseek.media.table import Table

STEP_SECONDS = 0.25

_LAST_STEP_SECONDS = 0.3
_SPIKE, _INTRA_STEP = 1.8, 1.15
_RECENT, _NEXT = 6, 3
_EARLY = 0.85


def inside(frames: list[int], old: int, new: int) -> list[int]:
    """Those of the sorted `frames` that lie strictly between two others."""
    return frames[bisect_right(frames, old) : bisect_left(frames, new)]


def _anchors(table: Table) -> NDArray[Any]:
    """The packets of frames that are decoded before all those shown after them: I and P."""
    packets = table.packets[table.packets["shown"] == 1]
    return np.asarray(packets[packets["frame"] == np.maximum.accumulate(packets["frame"])])


def anchor_frames(table: Table) -> list[int]:
    frames: list[int] = _anchors(table)["frame"].tolist()
    return frames


def regular_frames(table: Table) -> list[int]:
    """Four frames a second or more, each the cheapest to decode that is far enough along."""
    times, keys = table.times, table.keyframes.tolist()
    reach = (np.searchsorted(times, times + STEP_SECONDS + 1e-4, "right") - 1).tolist()
    anchors = anchor_frames(table)
    regular = [0]
    for key in [*_spaced(inside(keys, 0, table.frames), reach), None]:
        begun, stop = len(regular) - 1, key or table.frames - 1
        while (last := regular[-1]) < stop:
            farthest = min(max(reach[last], last + 1), stop)
            cheap = inside(anchors, last, farthest + 1)
            regular.append(cheap[-1] if cheap and farthest != key else farthest)
        if key:
            regular[begun:] = _with_short_tail(regular[begun:], anchors, times)
    return regular


def _spaced(keys: list[int], reach: list[int]) -> Iterator[int]:
    """Where keyframes come more often than looks, as in ProRes, most can be passed over."""
    last = 0
    for key, following in zip_longest(keys, keys[1:]):
        if following is None or following > reach[last]:
            yield (last := key)


def _with_short_tail(gop: list[int], anchors: list[int], times: NDArray[np.float64]) -> list[int]:
    """Nothing after a GOP's last look is decoded, so that look comes as early as it may."""
    *looks, key = gop
    fewest = math.ceil((times[key] - times[looks[0]]) / STEP_SECONDS - 0.01)
    earliest = int(np.searchsorted(times, times[key] - _LAST_STEP_SECONDS - 1e-3))
    while len(looks) > max(fewest, 1) and looks[-2] >= earliest:
        looks.pop()
    if len(looks) > 1 and (sooner := inside(anchors, max(looks[-2], earliest - 1), looks[-1])):
        looks[-1] = sooner[0]
    return [*looks, key]


def hinted_frames(table: Table) -> list[int]:
    """The frames round each place where packet sizes or a keyframe hint at a cut.

    They catch what the pictures on either side cannot: a brief insert, or a jump within a scene.
    """
    anchors = _anchors(table)
    frames = anchors["frame"]
    predicted = np.flatnonzero(anchors["key"] == 0)
    if not len(predicted):
        ratios = anchors["size"][1:] / anchors["size"][:-1]
        jumps = 1 + np.flatnonzero(np.maximum(ratios, 1 / ratios) > _INTRA_STEP)
    else:
        sizes = anchors["size"][predicted]
        recent = sliding_window_view(np.pad(sizes, (_RECENT, 0), "reflect")[:-1], _RECENT)
        coming = sliding_window_view(np.pad(sizes, (0, _NEXT - 1), "edge"), _NEXT)
        # Rate control may answer a cut to a plainer picture with a lasting fall, not a spike.
        fallen = coming.max(axis=1) * _SPIKE < recent.min(axis=1)
        jumps = predicted[(sizes > _SPIKE * recent.max(axis=1)) | fallen]
        # An encoder that begins a GOP early has seen a cut.
        keys = np.flatnonzero(anchors["key"])
        lengths = np.diff(frames[keys])
        jumps = np.append(jumps, keys[1:][lengths < _EARLY * _usual(lengths)])
    ends = zip(frames[np.maximum(jumps - 1, 0)].tolist(), frames[jumps].tolist(), strict=True)
    return sorted({frame for old, new in ends for frame in range(old, new + 1)})


def _usual(lengths: NDArray[np.int64]) -> int:
    """The length that most GOPs have, or else the longest."""
    values, counts = np.unique(lengths, return_counts=True)
    if 2 * counts.max(initial=0) > len(lengths):
        return int(values[counts.argmax()])
    return int(lengths.max(initial=0))
