"""Fades: ramps of contrast down to a blank, or down to a cut that is made in the dark."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from shotseek.values.transitions import Transition
from shotseek.vision.looks import likeness
from shotseek.vision.timeline import Timeline

_LONGEST_SECONDS, _LONGEST_STEP_SECONDS = 2.0, 0.5
_LONGEST_STALL_SECONDS = 0.1
_LEAST_RISE, _LEAST_CONTRAST = 3.0, 25.0
_SLOWEST_RISE = 0.4
"""A ramp has ended when its contrast grows by less than this share of itself in a second."""


def find_fades(timeline: Timeline, cuts: Sequence[int]) -> Iterator[Transition]:
    """Each half of a fade by itself. Contrast, unlike detail, is not held up by a logo."""
    troughs = {(cut - 1, -1) for cut in cuts} | {(cut, 1) for cut in cuts}
    for old, new in pairwise(timeline.frames):
        old_blank, new_blank = timeline.looks[old].is_blank, timeline.looks[new].is_blank
        if old_blank != new_blank:
            troughs.add((old, 1) if old_blank else (new, -1))
    for trough, direction in sorted(troughs):
        if (top := _top_of_ramp(timeline, trough, direction)) is not None:
            first, last = sorted((trough, top - direction))
            yield Transition(first, last, gradual=True)


def _top_of_ramp(timeline: Timeline, trough: int, direction: int) -> int | None:
    looks, times = timeline.looks, timeline.times
    ramp = [trough]
    for frame in timeline.around(trough, *(0, _LONGEST_SECONDS)[::direction])[::direction][1:]:
        last, look = looks[ramp[-1]], looks[frame]
        seconds = abs(times[frame] - times[ramp[-1]])
        if seconds > _LONGEST_STEP_SECONDS:
            break
        pace = (last.contrast - looks[trough].contrast) / (
            abs(times[ramp[-1]] - times[trough]) or 1
        )
        needed = last.contrast + seconds * max(_SLOWEST_RISE * last.contrast, pace / 5)
        if look.contrast > needed and (last.is_blank or likeness(last, look) > 0.5):
            ramp.append(frame)
        # Repeated frames do not end a ramp.
        elif seconds > _LONGEST_STALL_SECONDS:
            break
    low, high = looks[trough].contrast, looks[ramp[-1]].contrast
    midway = any(0.15 < (looks[f].contrast - low) / (high - low) < 0.85 for f in ramp[1:-1])
    return ramp[-1] if midway and high > max(_LEAST_RISE * low, _LEAST_CONTRAST) else None
