"""Choosing views, and fitting every read-out of one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.arrays import unit
from shotseek.learn.bags import Bags, Floats
from shotseek.learn.distances import squared_distances
from shotseek.learn.tagger.instances import fit_instances
from shotseek.learn.tagger.model import CHUNK_ROWS
from shotseek.learn.tagger.moments import evidence, neighbour_gaps
from shotseek.learn.tagger.problem import Problem
from shotseek.learn.tagger.readouts import Reader, likeness, set_norms, summary
from shotseek.learn.tagger.ridge import kernel_basis
from shotseek.learn.tagger.seeding import relevance_in_round
from shotseek.learn.tagger.views import SCALINGS, View, sample_of
from shotseek.learn.tagger.wholes import fit_prototypes, fit_set, fit_whole

SCREENED_BAGS = 600
MOST_VIEWS = 2
# A further view must explain this share of what the best one does, and not merely repeat it.
LEAST_MERIT = 0.5
MOST_AGREEMENT = 0.97
FEW_DIRECTIONS = 10
LEAST_GAMMA = 0.08


@dataclass(frozen=True)
class ReaderFit:
    """A reader, and what it returns for bags that it did not learn from."""

    reader: Reader
    moments: Floats
    wholes: list[Floats]


def choose_views(bags: Bags, channels: Sequence[tuple[int, int]], problem: Problem) -> list[View]:
    """The views whose mean instance best predicts the labels of held-out bags."""
    sample = sample_of(bags)
    views = [
        View.fit(sample, start, stop, scaling)
        for start, stop in channels
        for scaling in SCALINGS
        if scaling != "root" or sample[:, start:stop].min() >= 0
    ]
    chosen = problem.priority[:SCREENED_BAGS]
    few = bags.take(chosen)
    small = Problem(problem.labels[chosen], problem.folds[chosen], np.arange(len(chosen)))
    known = ~np.isnan(small.labels)
    rates = np.nansum(small.labels, axis=0) / np.maximum(known.sum(axis=0), 1)
    guesses = [fit_whole("mean", few.mean(view(few.instances)), small).held_out for view in views]
    directions = unit(np.array([(scores - rates)[known] for scores in [*guesses, small.labels]]))
    agreement = directions @ directions.T
    merits = agreement[-1, :-1]
    best, *others = np.argsort(-merits, kind="stable")
    useful = [
        other
        for other in others
        if merits[other] >= LEAST_MERIT * merits[best] and agreement[best, other] < MOST_AGREEMENT
    ]
    return [views[number] for number in [best, *useful][:MOST_VIEWS]]


def fit_reader(view: View, bags: Bags, hints: Floats, problem: Problem) -> ReaderFit:
    reference, rows, counts = problem.landmarks(bags)
    landmarks = Bags.of_sizes(view(bags.instances[rows]), counts)
    gamma = _gamma(landmarks.instances)
    # The variance of the features is about proportional to γ, and one penalty should suit all.
    basis = kernel_basis(landmarks.instances, gamma) / gamma**0.5

    def measured(chunk: Bags) -> tuple[Floats, ...]:
        seen = chunk.holding(view(chunk.instances))
        squares = squared_distances(seen.instances, landmarks.instances)
        return (
            likeness(squares, gamma) @ basis,
            np.sqrt(np.minimum.reduceat(squares, landmarks.offsets[:-1], axis=1)),
            neighbour_gaps(seen),
            np.sqrt(seen.min(squares)),
            summary("mean", seen),
            summary("extremes", seen),
            set_norms(seen, gamma),
        )

    features, distances, gaps, nearest, means, extremes, norms = map(
        np.concatenate, zip(*map(measured, bags.chunks(CHUNK_ROWS)), strict=True)
    )
    # An instance that is no landmark is not at distance 0 from its own reference bag.
    distances[bags.rows(reference), np.repeat(np.arange(len(counts)), bags.sizes[reference])] = 0
    seeds = [
        relevance_in_round(distances, reference, bags, problem.labels, learning)
        for learning, _ in problem.rounds()
    ]
    moments = fit_instances(bags.holding(features), gaps, seeds, hints, problem)
    wholes = [
        fit_whole("mean", means, problem),
        fit_whole("extremes", extremes, problem),
        fit_set(bags.mean(features) / norms, basis, problem),
        fit_prototypes(nearest, reference, (landmarks.holding(s[rows]) for s in seeds), problem),
    ]
    readouts = tuple(whole.readout for whole in wholes)
    return ReaderFit(
        Reader(
            view,
            landmarks.instances,
            gamma,
            basis @ moments.coefficients,
            moments.offsets,
            readouts,
        ),
        evidence(moments.held_out, gaps),
        [whole.held_out for whole in wholes],
    )


def _gamma(points: Floats) -> float:
    """A wider kernel the more directions the points vary in, as few points then support a bend."""
    scatter = (points.T @ points).astype(np.float64)
    directions = np.trace(scatter) ** 2 / max((scatter**2).sum(), 1e-30)
    return float(np.clip((FEW_DIRECTIONS / max(directions, 1)) ** 1.5, LEAST_GAMMA, 1))
