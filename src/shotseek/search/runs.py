"""From the scores of moments to hits: runs of matching moments, best first."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats, Mask

# A moment belongs to a peak's run until it falls this share of the way to a typical score...
_FALL = 0.35
# ...or by this much, where everything in the library scores alike.
_LEAST_FALL = 0.04
# Each further hit in one shot keeps this share of its lead over a typical score.
_REPEAT = 0.85


@dataclass(frozen=True)
class Timeline:
    """Scored moments, each video's together and in order of time."""

    scores: Floats
    videos: NDArray[np.int32]
    shots: NDArray[np.int32]
    joined: Mask
    """Whether a moment begins where the one before it ends, in the same shot."""
    typical: float
    """The score of a moment that has nothing to do with the query."""


@dataclass(frozen=True)
class Run:
    """Positions in a timeline. `stop` is exclusive."""

    start: int
    stop: int
    peak: int
    score: float


def runs(timeline: Timeline) -> Iterator[Run]:
    """Runs by falling score. They never overlap, and a lazy reader pays only for those it takes."""
    waiting: list[tuple[float, int, Run]] = []
    found: Counter[tuple[int, int]] = Counter()
    for run in _peaks(timeline):
        while waiting and -waiting[0][0] >= run.score:
            yield heapq.heappop(waiting)[2]
        shot = (int(timeline.videos[run.peak]), int(timeline.shots[run.peak]))
        score = run.score - (1 - _REPEAT ** found[shot]) * abs(run.score - timeline.typical)
        found[shot] += 1
        heapq.heappush(waiting, (-score, run.peak, Run(run.start, run.stop, run.peak, score)))
    while waiting:
        yield heapq.heappop(waiting)[2]


def _peaks(timeline: Timeline) -> Iterator[Run]:
    """A peak counts when a valley parts it from every higher one, so a slope is no second hit."""
    scores, joined = timeline.scores, timeline.joined[1:]
    is_top = np.ones(len(scores), bool)
    is_top[1:] &= ~joined | (scores[1:] > scores[:-1])
    is_top[:-1] &= ~joined | (scores[:-1] >= scores[1:])
    tops = np.flatnonzero(is_top)
    edges = np.r_[0, np.flatnonzero(~joined) + 1, len(scores)]
    claimed = np.zeros(len(scores), bool)
    for peak in tops[np.argsort(-scores[tops], kind="stable")].tolist():
        if claimed[peak]:
            continue
        score = float(scores[peak])
        floor = score - max(_FALL * (score - timeline.typical), _LEAST_FALL)
        after = int(edges.searchsorted(peak, "right"))
        start, stop = peak, peak + 1
        while start > edges[after - 1] and not claimed[start] and scores[start - 1] >= floor:
            start -= 1
        while stop < edges[after] and not claimed[stop - 1] and scores[stop] >= floor:
            stop += 1
        if not claimed[start] and not claimed[stop - 1]:
            yield Run(start, stop, peak, score)
        claimed[start:stop] = True
