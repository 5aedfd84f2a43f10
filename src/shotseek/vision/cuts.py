"""Hard cuts: one step that changes the picture far more than the steps around it do."""

from collections.abc import Sequence

import numpy as np

from shotseek.vision.looks import Look
from shotseek.vision.timeline import Change, Timeline

CONTEXT = 3
"""How many steps on each side a cut is judged against."""

_LEAST_CHANGE = 0.27
_LEAST_EXCESS = 0.3
_STILL = Change(0.0, 0.0)


def may_hide_transition(change: Change) -> bool:
    """Whether two frames about a second apart could be of different shots."""
    return change.size > 0.46 or change.tone > 30


def may_hide_cut(steps: Sequence[Change], gap: int) -> bool:
    """Whether a step over a few frames could hold a cut, given the motion beside it."""
    step = steps[gap]
    if step.picture < _LEAST_CHANGE:
        return False
    beside = [steps[other].size for other in (gap - 1, gap + 1) if 0 <= other < len(steps)]
    return step.size > 0.62 or step.size - min(beside, default=0) > 0.2


def find_cuts(timeline: Timeline) -> list[int]:
    """The first frame of each new picture. Flashes are among them."""
    steps, frames = timeline.steps(), timeline.frames
    return [
        frames[gap + 1]
        for gap, step in enumerate(steps)
        if step.picture >= _LEAST_CHANGE
        and frames[gap + 1] - frames[gap] == 1
        and stands_out(steps, gap)
        and not relit(timeline.looks[frames[gap]], timeline.looks[frames[gap + 1]])
    ]


def relit(old: Look, new: Look) -> bool:
    """Whether this is one picture at two exposures, even if its highlights are burnt out."""
    return abs(old.brightness - new.brightness) > 20 and likeness(old, new) > 0.75


def likeness(old: Look, new: Look) -> float:
    """The correlation of the two pictures' light and dark."""
    first, second = (look.cells[0].ravel() - look.cells[0].mean() for look in (old, new))
    return float(first @ second / (np.sqrt((first @ first) * (second @ second)) + 1))


def stands_out(steps: Sequence[Change], gap: int) -> bool:
    step = steps[gap]
    before = [_STILL, *steps[max(0, gap - CONTEXT) : gap]]
    after = [*steps[gap + 1 : gap + 1 + CONTEXT], _STILL]
    # In a rapid montage, the steps that a cut is judged against are cuts too.
    if step.size > 0.65 and max(before[-1].picture, after[0].picture) < 0.15:
        return True
    # The second largest, because the largest may be the other end of a brief shot.
    motion = sorted(other.picture for other in before + after)[-2]
    flicker = sorted(other.tone for other in before + after)[-2]
    return Change(step.picture - motion, max(step.tone - flicker, 0)).size > _LEAST_EXCESS
