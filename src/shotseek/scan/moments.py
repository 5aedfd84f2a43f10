"""Dividing each shot into moments, and choosing the frame that stands for each."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import numpy as np

from shotseek.values.pictures import Area
from shotseek.values.transitions import Transition
from shotseek.vision.motion import Visit, find_visits
from shotseek.vision.timeline import Timeline

# A moment ends once it has lasted so many seconds and its picture has changed so much.
_PACE = ((2.4, 0.36), (5.0, 0.17))
_BRIEF_CLIP_SECONDS, _BRIEF_CLIP_CHANGE = 8.0, 0.08
_SLIVER_SECONDS = 1.0
_FIXED_CAMERA = 0.12
_VISIT_EVERY_SECONDS = 4.0
_LARGEST_CROPPED = 0.15
_CHEAP_BONUS = 0.4

Pace = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Plan:
    """A moment in frame numbers."""

    frames: range
    keyframe: int
    begins_shot: bool
    moving: Area | None = None
    """Where something small moves in the keyframe."""


def plan_moments(
    timeline: Timeline,
    regular: Collection[int],
    own: range,
    transitions: Sequence[Transition],
    cheap: Collection[int],
) -> list[Plan]:
    """Moments that cover `own`. Keyframes favour `cheap` frames, which decode by themselves."""
    starts = {transition.frame for transition in transitions if transition.frame in own}
    mixed = {f for t in transitions if t.gradual for f in range(t.first - 1, t.last + 2)}
    pace = _pace(timeline.times[-1])
    plans = []
    for first, stop in pairwise(sorted(starts | {own.start, own.stop})):
        seen = timeline.between(first, stop)
        clean = [frame for frame in seen if frame not in mixed] or seen
        frames = [frame for frame in clean if frame in regular] or clean
        if not frames:
            continue
        visits = _visits(timeline, frames)
        borders = list(_borders(timeline, [*frames, stop], visits, pace))
        edges = [first, *(frames[border] for border in borders[1:]), stop]
        for (begin, end), (opening, closing) in zip(
            pairwise([*borders, len(frames)]), pairwise(edges), strict=True
        ):
            visit = next((visit for visit in visits if begin <= visit.clearest < end), None)
            if visit:
                small = visit.area[2] * visit.area[3] < _LARGEST_CROPPED
                keyframe, moving = frames[visit.clearest], visit.area if small else None
            else:
                keyframe, moving = _keyframe(timeline, frames[begin:end], cheap), None
            plans.append(Plan(range(opening, closing), keyframe, opening in starts, moving))
    return plans


def _pace(video_seconds: float) -> Pace:
    """A brief clip is often labelled or described whole, so it gets up to three moments."""
    if video_seconds < _BRIEF_CLIP_SECONDS:
        return ((max(0.7, 0.3 * video_seconds), _BRIEF_CLIP_CHANGE),)
    return _PACE


def _visits(timeline: Timeline, frames: list[int]) -> list[Visit]:
    """The clearest visits, in order, and no more than the shot's length pays for."""
    steps = [timeline.change(old, new).picture for old, new in pairwise(frames)]
    if not steps or np.median(steps) > _FIXED_CAMERA:
        return []
    visits = find_visits([timeline.looks[frame] for frame in frames])
    seconds = timeline.times[frames[-1]] - timeline.times[frames[0]]
    visits.sort(key=lambda visit: -visit.strength)
    return sorted(visits[: math.ceil(seconds / _VISIT_EVERY_SECONDS)], key=lambda v: v.first)


def _borders(
    timeline: Timeline, frames: list[int], visits: list[Visit], pace: Pace
) -> Iterator[int]:
    """The indices at which a moment begins. The last of `frames` is where the shot ends."""
    times = [timeline.times[frame] for frame in frames]
    for begin, stop in pairwise([*_visit_borders(times, visits), len(frames) - 1]):
        yield begin
        for index in range(begin + 1, stop):
            waited, left = times[index] - times[begin], times[stop] - times[index]
            needed = [change for seconds, change in pace if waited >= seconds]
            if not needed or left < 0.6 * pace[0][0]:
                continue
            if timeline.change(frames[begin], frames[index]).size > min(needed):
                begin = index
                yield begin


def _visit_borders(times: list[float], visits: list[Visit]) -> list[int]:
    """Each visit is a moment of its own, which takes in any sliver of time beside it."""
    borders = [0]
    for visit, following in zip_longest(visits, visits[1:]):
        if times[visit.first] - times[borders[-1]] >= _SLIVER_SECONDS:
            borders.append(visit.first)
        resumes = following.first if following else len(times) - 1
        if times[resumes] - times[visit.last + 1] >= _SLIVER_SECONDS:
            borders.append(visit.last + 1)
        elif following:
            borders.append(following.first)
    return borders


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
