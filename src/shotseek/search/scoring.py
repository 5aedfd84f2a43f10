"""Exact scores for chosen rows, gathered into moments along each video's time."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shotseek.arrays import Floats, Mask, Rows
from shotseek.search.cues import Cue, Words
from shotseek.search.runs import Timeline
from shotseek.search.view import View
from shotseek.store.columns import Array

# A word or two name a thing, but a sentence describes a scene that no one frame shows whole.
CONTEXT_SECONDS = 15.0
_CONTEXT_SHARE = 0.5
_GAP_SECONDS = 1e-3


@dataclass(frozen=True)
class Scores:
    rows: Rows
    total: Floats
    by_cue: Floats
    """Shape (rows, cues). NaN where a cue's column has not reached the row."""
    areas: Floats
    """Shape (rows, 4). NaN where no object was looked for."""

    def at(self, places: Rows) -> "Scores":
        return Scores(*(field[places] for field in vars(self).values()))

    def joined(self, other: "Scores") -> "Scores":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Scores(*(np.concatenate(pair) for pair in pairs))
        return both.at(np.argsort(both.rows, kind="stable"))


class Scorer:
    """The weighted mean of some cues. A channel that a row still lacks gives its typical score."""

    def __init__(self, view: View, cues: Sequence[Cue]) -> None:
        self.view, self._cues = view, cues
        weights = np.array([cue.weight for cue in cues], np.float32)
        self._shares = weights / weights.sum()
        is_sentence = [isinstance(cue, Words) and cue.is_sentence for cue in cues]
        self.context = _CONTEXT_SHARE * float(self._shares[is_sentence].sum())
        """The share of a moment's score that comes from the moments round it."""

    @cached_property
    def _usual(self) -> Floats:
        samples = (cue.match(self.view, self.view.sample(cue.column)) for cue in self._cues)
        return np.array([np.sort(match.scores)[len(match.scores) // 2] for match in samples])

    @property
    def typical(self) -> float:
        return float(self._shares @ self._usual)

    def score(self, rows: Rows) -> Scores:
        total = np.zeros(len(rows), np.float32)
        by_cue = np.full((len(rows), len(self._cues)), np.nan, np.float32)
        areas = np.full((len(rows), 4), np.nan, np.float32)
        for place, cue in enumerate(self._cues):
            match = cue.match(self.view, self.view.within(cue.column, rows))
            known = len(match.scores)
            by_cue[:known, place] = match.scores
            total[:known] += self._shares[place] * match.scores
            if known < len(rows):
                total[known:] += self._shares[place] * self._usual[place]
            if match.areas is not None:
                areas[:known] = match.areas
        return Scores(rows, total, by_cue, areas)

    def are_weak(self, scores: Scores) -> Mask:
        """Whether the cues that are convinced hold less than a third of the weight."""
        convinced, voting = np.zeros((2, len(scores.rows)))
        for cue, own in zip(self._cues, scores.by_cue.T, strict=True):
            known = ~np.isnan(own)
            votes = cue.is_convinced(self.view, scores.rows[known], own[known])
            convinced[known] += cue.weight * votes
            voting[known] += cue.weight
        return np.asarray(3 * convinced < voting)


@dataclass(frozen=True)
class Moments:
    timeline: Timeline
    keyframes: Rows
    places: Rows
    """Where in the `Scores` each moment's best picture is."""
    pictures: Array
    """The keyframes' rows of `snapshot.pictures`."""


def gather_moments(scorer: Scorer, scores: Scores, *, in_context: bool = True) -> Moments:
    """A moment takes its best picture's score, blended with the mean of those round it."""
    table = scorer.view.snapshot.pictures
    owners = scores.rows - table["rank"][scores.rows]
    places = np.flatnonzero(np.diff(owners, prepend=-1))
    if len(places) < len(owners):
        best = np.maximum.reduceat(scores.total, places)
        is_best = scores.total == np.repeat(best, np.diff(places, append=len(owners)))
        places = np.maximum.reduceat(is_best * np.arange(len(owners)), places)
    # Spans of different videos interleave in the arrays, but each video's own are in order.
    places = places[np.argsort(table["video"][owners[places]], kind="stable")]
    keyframes = owners[places]
    pictures = table.take(keyframes)
    videos, shots = pictures["video"], pictures["shot"]
    joined = np.zeros(len(places), bool)
    joined[1:] = (
        (videos[1:] == videos[:-1])
        & (shots[1:] == shots[:-1])
        & (pictures["start"][1:] <= pictures["end"][:-1] + _GAP_SECONDS)
    )
    values = scores.total[places]
    if in_context and (context := scorer.context):
        values = (1 - context) * values + context * _neighbourhood_means(values, pictures)
    return Moments(
        Timeline(values, videos, shots, joined, scorer.typical), keyframes, places, pictures
    )


def _neighbourhood_means(values: Floats, pictures: Array) -> Floats:
    times = pictures["time"]
    clock = times + pictures["video"] * (times.max(initial=0) + 2 * CONTEXT_SECONDS)
    first = clock.searchsorted(clock - CONTEXT_SECONDS)
    stop = clock.searchsorted(clock + CONTEXT_SECONDS, "right")
    sums = np.r_[0, values.cumsum(dtype=np.float64)]
    return np.asarray((sums[stop] - sums[first]) / (stop - first), np.float32)
