"""What the frame table says, before any decoding, about which frames are worth a look."""

from bisect import bisect_left, bisect_right
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from shotseek.media.table import Table

STEP_SECONDS = 0.25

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


def regular_frames(table: Table) -> list[int]:
    """A frame at least every step, each the cheapest to decode that is far enough along."""
    reach = (np.searchsorted(table.times, table.times + STEP_SECONDS + 1e-4, "right") - 1).tolist()
    kinds = (table.keyframes.tolist(), _anchors(table)["frame"].tolist())
    regular = [0]
    while (last := regular[-1]) < table.frames - 1:
        farthest = min(max(reach[last], last + 1), table.frames - 1)
        cheap = (inside(frames, last, farthest + 1) for frames in kinds)
        regular.append(next((frames[-1] for frames in cheap if frames), farthest))
    return regular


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
