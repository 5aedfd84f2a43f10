"""Exact scores for chosen rows, gathered into moments along each video's time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.search.cues import Cue, Words
from shotseek.search.runs import Timeline
from shotseek.search.view import Floats, Mask, Rows, View
from shotseek.store.columns import Array

# Words often describe an action or a scene that no single frame shows whole.
CONTEXT_SECONDS = 15.0
_CONTEXT_SHARE = 0.4
_GAP_SECONDS = 1e-3


@dataclass(frozen=True)
class Scores:
    rows: Rows
    total: Floats
    typical: float
    by_cue: list[Floats]
    """Each as long as the cue's column reaches into `rows`."""
    areas: Floats | None


def score_rows(view: View, cues: Sequence[Cue], rows: Rows) -> Scores:
    """The weighted mean of the cues. A channel that a row still lacks gives its typical score."""
    total = np.zeros(len(rows), np.float32)
    typical, by_cue, areas = 0.0, [], None
    weights = sum(cue.weight for cue in cues)
    for cue in cues:
        known, sample = view.within(cue.column, rows), view.sample(cue.column)
        usual = float(np.median(cue.match(view, sample).scores))
        match = cue.match(view, known)
        share = cue.weight / weights
        total[: len(known)] += share * match.scores
        total[len(known) :] += share * usual
        typical += share * usual
        by_cue.append(match.scores)
        areas = areas if match.areas is None else match.areas
    return Scores(rows, total, typical, by_cue, areas)


def are_weak(view: View, cues: Sequence[Cue], scores: Scores, places: Rows) -> Mask:
    """Whether the cues that are convinced hold less than a third of the weight."""
    order = np.argsort(places)
    convinced, voting = np.zeros((2, len(places)))
    for cue, own in zip(cues, scores.by_cue, strict=True):
        known = order[places[order] < len(own)]
        votes = cue.is_convinced(view, scores.rows[places[known]], own[places[known]])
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


def gather_moments(view: View, scores: Scores, context: float) -> Moments:
    """A moment takes its best picture's score, and a share, `context`, of its neighbours' mean."""
    table = view.snapshot.pictures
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
    if context:
        values = (1 - context) * values + context * _neighbourhood_means(values, pictures)
    return Moments(
        Timeline(values, videos, shots, joined, scores.typical), keyframes, places, pictures
    )


def context_share(cues: Sequence[Cue]) -> float:
    words = sum(cue.weight for cue in cues if isinstance(cue, Words))
    return _CONTEXT_SHARE * words / sum(cue.weight for cue in cues)


def _neighbourhood_means(values: Floats, pictures: Array) -> Floats:
    times = pictures["time"]
    clock = times + pictures["video"] * (times.max(initial=0) + 2 * CONTEXT_SECONDS)
    first = clock.searchsorted(clock - CONTEXT_SECONDS)
    stop = clock.searchsorted(clock + CONTEXT_SECONDS, "right")
    sums = np.r_[0, values.cumsum(dtype=np.float64)]
    return np.asarray((sums[stop] - sums[first]) / (stop - first), np.float32)
