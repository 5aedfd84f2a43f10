"""Dividing each shot into moments, and choosing the frame that stands for each."""

import math
from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from shotseek.values.pictures import Area
from shotseek.values.transitions import Transition
from shotseek.vision.motion import Visit, find_visits
from shotseek.vision.timeline import Timeline

_NOVELTY = 0.36
"""A moment ends once the picture has changed this much since it began."""
_SHORTEST_SECONDS = 2.4
_RESTLESS_SECONDS, _RESTLESS = 5.0, 0.12
"""It also ends after this long, if the picture has changed at least a little."""
_BRIEF_CLIP_SECONDS, _BRIEF_CLIP_MOMENTS = 12.0, 3
_VISIT_EVERY_SECONDS = 4.0
_LARGEST_VISITOR = 0.15
_CHEAP_BONUS = 0.25


@dataclass(frozen=True)
class Plan:
    """A moment in frame numbers."""

    frames: range
    keyframe: int
    begins_shot: bool
    moving: Area | None = None


def plan_moments(
    timeline: Timeline,
    regular: Sequence[int],
    own: range,
    transitions: Sequence[Transition],
    cheap: Collection[int],
) -> list[Plan]:
    """Moments that cover `own`. Keyframes favour `cheap` frames, which decode by themselves."""
    times = timeline.times
    starts = {transition.frame for transition in transitions if transition.frame in own}
    mixed = {f for t in transitions if t.gradual for f in range(t.first - 1, t.last + 2)}
    shortest = _SHORTEST_SECONDS
    if times[-1] < _BRIEF_CLIP_SECONDS:
        # A short clip is often labelled or described whole, and one picture says little about it.
        shortest = max(0.7, min(shortest, 0.9 * times[-1] / _BRIEF_CLIP_MOMENTS))
    plans = []
    evenly_spaced = set(regular)
    for first, stop in pairwise(sorted(starts | {own.start, own.stop})):
        seen = timeline.between(first, stop)
        clean = [frame for frame in seen if frame not in mixed] or seen
        frames = [frame for frame in clean if frame in evenly_spaced] or clean
        if not frames:
            continue
        visits = _visits(timeline, frames)
        borders = _borders(timeline, frames, visits, times[stop], shortest)
        for begin, end in pairwise([0, *borders, len(frames)]):
            visit = next((v for v in visits if begin <= v.clearest < end), None)
            plans.append(
                Plan(
                    frames=range(frames[begin] if begin else first, [*frames, stop][end]),
                    keyframe=frames[visit.clearest]
                    if visit
                    else _keyframe(timeline, frames[begin:end], cheap),
                    begins_shot=not begin and (first in starts or times[first] == 0),
                    moving=_small(visit.area) if visit else None,
                )
            )
    return plans


def _small(area: Area) -> Area | None:
    """A large visitor is plain enough in the keyframe."""
    return area if area[2] * area[3] < _LARGEST_VISITOR else None


def _visits(timeline: Timeline, frames: list[int]) -> list[Visit]:
    """The clearest visits, in order, and no more than the shot's length pays for."""
    steps = [timeline.change(old, new).picture for old, new in pairwise(frames)]
    if not steps or np.median(steps) > _RESTLESS:
        return []
    visits = find_visits(np.array([timeline.looks[frame].luma for frame in frames]))
    seconds = timeline.times[frames[-1]] - timeline.times[frames[0]]
    visits.sort(key=lambda visit: -visit.strength)
    return sorted(visits[: math.ceil(seconds / _VISIT_EVERY_SECONDS)], key=lambda v: v.first)


def _borders(
    timeline: Timeline, frames: list[int], visits: list[Visit], end: float, shortest: float
) -> list[int]:
    """The indices in `frames` at which a new moment begins."""
    times = [timeline.times[frame] for frame in frames]
    # A visit is a moment of its own, unless that would leave a sliver beside it.
    fixed = [0]
    for visit in visits:
        if times[visit.first] - times[fixed[-1]] >= 1 or fixed[-1] <= _last(visits, visit):
            fixed.append(visit.first)
        after = visit.last + 1
        if after < len(frames) and end - times[after] >= 1:
            fixed.append(after)
    borders = []
    for begin, stop in pairwise([*fixed, len(frames)]):
        borders.append(begin)
        latest = bisect_left(times, [*times, end][stop] - 0.6 * shortest)
        for index in range(begin + 1, min(stop, latest)):
            waited = times[index] - times[borders[-1]]
            if waited >= shortest:
                patient = (
                    waited < _RESTLESS_SECONDS * shortest / _SHORTEST_SECONDS
                    and shortest >= _SHORTEST_SECONDS
                )
                change = timeline.change(frames[borders[-1]], frames[index])
                if change.size > (_NOVELTY if patient else _RESTLESS):
                    borders.append(index)
    return borders[1:]


def _last(visits: list[Visit], visit: Visit) -> int:
    """Where the visit before this one was clearest."""
    return max((other.clearest for other in visits if other.first < visit.first), default=-1)


def _keyframe(timeline: Timeline, frames: list[int], cheap: Collection[int]) -> int:
    """Sharp, typical in colour, near the middle, and if possible cheap."""
    looks = [timeline.looks[frame] for frame in frames]
    sharpness = np.array([look.sharpness for look in looks])
    tones = np.array([look.tones for look in looks])
    oddness = np.abs(tones - np.median(tones, axis=0)).mean(axis=(2, 3)).sum(axis=1)
    merit = 2 * sharpness / (sharpness.max() + 1e-3) - oddness / 40
    merit -= 0.4 * np.linspace(-1, 1, len(frames)) ** 2
    merit += _CHEAP_BONUS * np.array([frame in cheap for frame in frames])
    return frames[int(merit.argmax())]
