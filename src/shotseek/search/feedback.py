"""Yes and no: Rocchio's query in each channel, and channel weights learned from the same marks."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from shotseek.arrays import Rows
from shotseek.search.asking import PICTURE_WEIGHTS
from shotseek.search.cues import Cue, Look, Words
from shotseek.search.view import View

# With many marks, a cue's weight grows e-fold for each deviation by which its margin beats the
# others'. With this many it goes half as far.
_HALF_TRUST = 4
_MOST_CHANGE = 8.0


def with_feedback(view: View, cues: Sequence[Cue], yes: Rows, no: Rows) -> list[Cue]:
    if not len(yes) and not len(no):
        return list(cues)
    if all(isinstance(cue, Words) for cue in cues):
        cues = [*cues, *_empty_looks(view)]
    refined = [
        cue.refined(view, view.within(cue.column, yes), view.within(cue.column, no)) for cue in cues
    ]
    if len(cues) < 2:
        return refined
    weights = _learned_weights(view, cues, yes, no)
    return [replace(cue, weight=weight) for cue, weight in zip(refined, weights, strict=True)]


def _empty_looks(view: View) -> list[Look]:
    weights = {name: w for name, w in PICTURE_WEIGHTS.items() if view.snapshot.covered(name)}
    looks = []
    for channel, weight in weights.items():
        nothing = np.zeros((1, view.column(channel).shape[1]), np.float32)
        share = weight / sum(weights.values())
        looks.append(Look(channel, share, nothing[0], nothing[:0]))
    return looks


def _learned_weights(view: View, cues: Sequence[Cue], yes: Rows, no: Rows) -> list[float]:
    """Weight moves to the cues that put the yeses furthest above the noes."""
    weights = np.array([cue.weight for cue in cues])
    margins = np.array([_margin(view, cue, yes, no) for cue in cues])
    known = ~np.isnan(margins)
    if known.sum() > 1:
        leads = margins[known] - np.average(margins[known], weights=weights[known])
        # Yeses say little until there are noes to tell them from.
        marks = min(len(yes), len(no) + 1) * 2
        gains = np.exp(leads * marks / (marks + _HALF_TRUST))
        moved = weights[known] * gains.clip(1 / _MOST_CHANGE, _MOST_CHANGE)
        weights[known] = moved * weights[known].sum() / moved.sum()
    return [float(weight) for weight in weights]


def _margin(view: View, cue: Cue, yes: Rows, no: Rows) -> float:
    """In standard deviations of the scores over the library; NaN when the marks cannot say."""
    yes, no = view.within(cue.column, yes), view.within(cue.column, no)
    sample = np.setdiff1d(view.sample(cue.column), yes)
    if not len(yes) or len(sample) < 2:
        return np.nan
    margin = cue.margin(view, yes, no if len(no) else sample)
    spread = cue.refined(view, yes, no[:0]).match(view, sample).scores.std()
    return np.nan if margin is None or spread == 0 else margin / float(spread)
