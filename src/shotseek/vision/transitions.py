"""Every transition on a timeline, without the flashes and passers-by that look like one."""

from itertools import pairwise, product

from shotseek.values.transitions import Transition
from shotseek.vision.cuts import find_cuts, likeness
from shotseek.vision.graduals import find_graduals
from shotseek.vision.looks import tone_change
from shotseek.vision.timeline import BLANK, Timeline

_RETURN_SECONDS = 0.7
_SAME_SCENE, _SAME_TONE = 0.52, 35.0
_FLASH_SECONDS, _FLASH_RISE = 0.25, 25.0
_BLANK_SECONDS = 1.0
_DARK = 40.0


def find_transitions(timeline: Timeline) -> list[Transition]:
    if len(timeline.frames) < 2:
        return []
    found = [Transition(frame, frame) for frame in find_cuts(timeline)]
    found += [Transition(g.first, g.last, gradual=True) for g in find_graduals(timeline)]
    merged: list[Transition] = []
    for transition in sorted(found, key=lambda transition: transition.first):
        if merged and _are_one(timeline, merged[-1], transition):
            transition = merged.pop().joined(transition)
        merged.append(transition)
    inserts = {end for pair in pairwise(merged) if _is_insert(timeline, *pair) for end in pair}
    return [
        transition
        for transition in merged
        if transition in inserts or _is_lasting(timeline, transition)
    ]


def _are_one(timeline: Timeline, earlier: Transition, later: Transition) -> bool:
    """Parts of one transition touch, or have only a blank between them: a fade out and in."""
    if not (earlier.gradual or later.gradual):
        return later.first - earlier.last <= 2 and _is_blank(timeline, earlier.last, later.first)
    pause = timeline.times[later.first] - timeline.times[earlier.last]
    blank = pause < _BLANK_SECONDS and _is_blank(timeline, earlier.last + 1, later.first)
    return later.first - earlier.last <= 2 or blank


def _is_blank(timeline: Timeline, first: int, stop: int) -> bool:
    return all(timeline.looks[frame].detail < 3 * BLANK for frame in timeline.between(first, stop))


def _is_insert(timeline: Timeline, start: Transition, end: Transition) -> bool:
    """Whether a shot of its own lies between two cuts, even if the first scene then returns."""
    if start.gradual or end.gradual or end.first - start.first < 2:
        return False
    before, first, last = (timeline.looks[f] for f in (start.first - 1, start.first, end.first - 1))
    if timeline.times[end.first] - timeline.times[start.first] < _FLASH_SECONDS:
        brighter = first.brightness > before.brightness + _FLASH_RISE
        if first.detail < BLANK or (
            brighter and (first.glare > 0.4 or likeness(before, first) > 0.5)
        ):
            return False
    entries = (timeline.change(cut.first - 1, cut.first).picture for cut in (start, end))
    held = tone_change(first, timeline.looks[timeline.between(start.first, end.first)[:2][-1]]) < 20
    return min(entries) > 0.45 and held and last.detail > 0.3 * first.detail


def _is_lasting(timeline: Timeline, transition: Transition) -> bool:
    """False if the old picture is soon back, or if the video only opens or closes with a fade."""
    frames, times, looks = timeline.frames, timeline.times, timeline.looks
    before = timeline.between(0, transition.first)
    after = timeline.between(transition.last + transition.gradual, frames[-1] + 1)
    if not before or not after:
        return False
    for side in (before, after):
        brief = times[side[-1]] - times[side[0]] < (_BLANK_SECONDS if transition.gradual else 0.05)
        if brief and _is_blank(timeline, side[0], side[-1] + 1):
            return False
    inside = [looks[frame] for frame in timeline.between(before[-1], after[0] + 1)]
    if (
        transition.gradual
        and transition.last - transition.first > 5
        and any(look.brightness < _DARK / 4 for look in inside)
    ):
        return True
    limit = _SAME_SCENE
    if not transition.gradual:
        limit = min(limit, timeline.change(before[-1], after[0]).size - 0.2)
    earlier = timeline.around(before[-1], _RETURN_SECONDS, 0)
    later = timeline.around(after[0], 0, _RETURN_SECONDS)
    return not any(
        tone_change(looks[old], looks[new]) < _SAME_TONE
        and looks[old].detail > BLANK
        and timeline.change(old, new).size < limit
        for old, new in product(earlier, later)
    )
