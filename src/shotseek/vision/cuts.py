"""Hard cuts: one step that changes the picture far more than the steps around it do."""

from collections.abc import Sequence
from itertools import islice

from shotseek.vision.looks import Look, likeness
from shotseek.vision.timeline import Change, Timeline

_LEAST_CHANGE = 0.25
_LEAST_EXCESS = 0.28
_NEAREST = 10
_STILL = Change(0.0, 0.0)


def may_hide_transition(change: Change, beside: Sequence[Change]) -> bool:
    """Whether two frames about a second apart could be of different shots."""
    motion = min((other.size for other in beside), default=0)
    return change.tone > 30 or change.size > max(0.46, min(motion + 0.12, 0.66))


def may_jump(step: Change, beside: Sequence[Change]) -> bool:
    """Whether a step of a few frames could hold a cut, given the motion in the steps beside it."""
    excess = step.size - min((other.size for other in beside), default=0)
    unrelated = step.picture > 0.45 and step.tone > 40
    return step.picture >= _LEAST_CHANGE and (excess > 0.2 or unrelated)


def may_hide_cut(frames: Sequence[int], steps: Sequence[Change], gap: int) -> bool:
    """Whether a step could hold a cut, given the motion in the nearest steps of its kind."""
    step, single = steps[gap], frames[gap + 1] - frames[gap] == 1
    if step.picture < _LEAST_CHANGE:
        return False
    beside: list[Change] = []
    for side in (
        range(gap - 1, max(gap - _NEAREST, -1), -1),
        range(gap + 1, len(steps))[:_NEAREST],
    ):
        alike = (other for other in side if (frames[other + 1] - frames[other] == 1) == single)
        beside.extend(steps[other] for other in islice(alike, 1))
    if not single:
        return may_jump(step, beside)
    motion = max((other.size for other in beside), default=0)
    return step.size - motion > _LEAST_EXCESS / 2 or step.size > 0.7


def context_for(step: Change) -> int:
    """How many steps on each side it is judged against. Animation holds a pose for up to four."""
    return 3 if step.size > 0.55 else 8


def find_cuts(timeline: Timeline) -> list[int]:
    """The first frame of each new picture. Flashes are among them."""
    steps, frames = timeline.steps(), timeline.frames
    return [
        frames[gap + 1]
        for gap, step in enumerate(steps)
        if step.picture >= _LEAST_CHANGE
        and frames[gap + 1] - frames[gap] == 1
        and stands_out(steps, gap)
        and not _relit(timeline.looks[frames[gap]], timeline.looks[frames[gap + 1]])
    ]


def _relit(old: Look, new: Look) -> bool:
    """Whether this is one picture at two exposures, even if its highlights are burnt out."""
    return abs(old.brightness - new.brightness) > 20 and likeness(old, new) > 0.75


def stands_out(steps: Sequence[Change], gap: int) -> bool:
    step, reach = steps[gap], context_for(steps[gap])
    before = [_STILL, *steps[max(0, gap - reach) : gap]]
    after = [*steps[gap + 1 : gap + 1 + reach], _STILL]
    # In a rapid montage, the steps that a cut is judged against are cuts too.
    if step.size > 0.65 and max(before[-1].picture, after[0].picture) < 0.15:
        return True
    # The second largest, because the largest may be the other end of a brief shot.
    motion = sorted(other.picture for other in before + after)[-2]
    flicker = sorted(other.tone for other in before + after)[-2]
    return Change(step.picture - motion, max(step.tone - flicker, 0)).size > _LEAST_EXCESS
