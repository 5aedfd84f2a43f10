"""Every transition on a timeline, without the flashes and passers-by that look like one."""

from itertools import pairwise, product

from shotseek.values.transitions import Transition
from shotseek.vision.cuts import find_cuts
from shotseek.vision.fades import find_fades
from shotseek.vision.graduals import find_graduals
from shotseek.vision.looks import likeness, tone_change
from shotseek.vision.timeline import Timeline

_RETURN_SECONDS = 0.7
"""A picture that is back this soon was only hidden."""
_SAME_SCENE, _SAME_TONE = 0.52, 35.0
_FLASH_SECONDS, _FLASH_RISE = 0.25, 25.0
_BLANK_SECONDS = 1.0
_SHORTEST_SHOT_SECONDS = 0.09
_BLACK, _FAINT = 12.0, 20.0


def find_transitions(timeline: Timeline) -> list[Transition]:
    """In order, and never overlapping."""
    cuts = find_cuts(timeline)
    found = [Transition(frame, frame) for frame in cuts]
    found += [*find_fades(timeline, cuts), *find_graduals(timeline, cuts)]
    merged: list[Transition] = []
    for transition in sorted(found, key=lambda transition: transition.first):
        if merged and _are_one(timeline, merged[-1], transition):
            transition = merged.pop().joined(transition)
        merged.append(transition)
    inserts = {end for pair in pairwise(merged) if _is_insert(timeline, *pair) for end in pair}
    return [found for found in merged if found in inserts or _is_lasting(timeline, found)]


def _are_one(timeline: Timeline, earlier: Transition, later: Transition) -> bool:
    """Parts of one transition touch, or have only a blank between them: a fade out and in."""
    touching = later.first - earlier.last <= 2
    pause = timeline.times[later.first] - timeline.times[earlier.last]
    if not (earlier.gradual or later.gradual):
        # Converting the frame rate leaves a mixed frame at a cut.
        return touching and pause < _SHORTEST_SHOT_SECONDS
    between = timeline.between(earlier.last + 1, later.first)
    faint = all(timeline.looks[frame].contrast < _FAINT for frame in between)
    return touching or (pause < _BLANK_SECONDS and faint and bool(between))


def _is_blank(timeline: Timeline, frames: list[int]) -> bool:
    return all(timeline.looks[frame].is_blank for frame in frames)


def _is_insert(timeline: Timeline, start: Transition, end: Transition) -> bool:
    """Whether a brief shot lies between two cuts, even if the first scene then returns."""
    seconds = timeline.times[end.first] - timeline.times[start.first]
    if start.gradual or end.gradual or end.first - start.first < 2 or seconds > _RETURN_SECONDS:
        return False
    inside = [timeline.looks[frame] for frame in timeline.between(start.first, end.first)]
    before, first = timeline.looks[start.first - 1], inside[0]
    brighter = first.brightness > before.brightness + _FLASH_RISE
    lit_up = brighter and (first.glare > 0.4 or likeness(before, first) > 0.5)
    if seconds < _FLASH_SECONDS and (lit_up or first.is_blank):
        return False
    entries = (timeline.change(cut.first - 1, cut.first).picture for cut in (start, end))
    return min(entries) > 0.45 and tone_change(first, inside[1]) < 20


def _is_lasting(timeline: Timeline, transition: Transition) -> bool:
    """False if the old picture is soon back, or if the video only opens or closes with a fade."""
    times, looks = timeline.times, timeline.looks
    before = timeline.between(0, transition.first)
    after = timeline.between(transition.last + transition.gradual, len(times))
    leader = _BLANK_SECONDS if transition.gradual else 0.05
    for side in (before, after):
        if not side or (times[side[-1]] - times[side[0]] < leader and _is_blank(timeline, side)):
            return False
    limit = _SAME_SCENE
    if not transition.gradual:
        limit = min(limit, timeline.change(before[-1], after[0]).size - 0.2)
    elif times[after[0]] - times[before[-1]] > _FLASH_SECONDS:
        # Editors fade through black within one scene, too.
        inside = timeline.between(before[-1], after[0] + 1)
        if any(looks[frame].brightness < _BLACK for frame in inside):
            return True
    earlier = timeline.around(before[-1], _RETURN_SECONDS, 0)
    later = timeline.around(after[0], 0, _RETURN_SECONDS)
    return not any(
        tone_change(looks[old], looks[new]) < _SAME_TONE
        and not looks[old].is_blank
        and timeline.change(old, new).size < limit
        for old, new in product(earlier, later)
    )
