"""Learning to score whole bags, from one summary of each."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from shotseek.arrays import Mask
from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.learn.distances import inverse_deviations, spread, squared_distances
from shotseek.learn.tagger.problem import Problem
from shotseek.learn.tagger.readouts import Whole, likeness
from shotseek.learn.tagger.ridge import gram_of, kernel_basis, penalised

ANCHORS = 640
PENALTIES = (0.1, 1.0)
# Refilling unknown labels with the fit's own values converges on the fit that ignores them.
REFILLS = 4
_NONE = np.empty(0, np.float32)


@dataclass(frozen=True)
class WholeFit:
    """`held_out` is (bags, tags). `readout` is fitted to all bags."""

    held_out: Floats
    readout: Whole


@dataclass(frozen=True)
class _Design:
    """The bags' features, the basis that they are in, and a read-out that lacks only its fit."""

    features: Floats
    basis: Floats
    readout: Whole

    @cached_property
    def gram(self) -> Floats:
        return gram_of(self.features)

    def solve(self, labels: Floats, learning: Mask, penalty: float) -> tuple[Floats, Floats]:
        features, known = self.features[learning], ~np.isnan(labels[learning])
        whiten = penalised(self.gram - gram_of(self.features[~learning]), penalty)
        offsets = (np.nansum(labels[learning], 0) / np.maximum(known.sum(0), 1)).astype(np.float32)
        targets = np.where(known, labels[learning] - offsets, 0)
        for _ in range(1 if known.all() else REFILLS):
            coefficients = whiten @ (whiten.T @ (features.T @ targets))
            targets = np.where(known, targets, features @ coefficients)
        return coefficients, offsets


def fit_whole(kind: str, values: Floats, problem: Problem) -> WholeFit:
    """For a summary that no label has shaped."""
    even = np.ones(values.shape[1], np.float32)
    return _fit(repeat(_against_anchors(kind, values, even, _NONE, problem)), problem)


def fit_set(means: Floats, basis: Floats, problem: Problem) -> WholeFit:
    """The normalised set kernel. `means` is each bag's mean kernel features over their norm."""
    return _fit(repeat(_Design(means, basis, Whole("set", *[_NONE] * 6))), problem)


def fit_prototypes(
    nearest: Floats, reference: Indices, relevances: Iterable[Bags], problem: Problem
) -> WholeFit:
    """A bag's summary is eq. 3's term for each reference bag: its weighted distance from it.

    `nearest` is (bags, landmarks), and `relevances` holds the landmarks' for each round.
    """

    def design(relevance: Bags, learning: Mask) -> _Design:
        # Bags without a tag have no relevance, and weigh their instances evenly.
        weights = relevance.instances.sum(axis=1) + 1e-6
        weights /= relevance.sum(weights)[relevance.owners]
        used = np.flatnonzero(learning[reference])
        mixing = weights[:, None] * (relevance.owners[:, None] == used)
        values = nearest @ mixing
        # No unseen bag is at distance 0, so a bag stands as far from itself as its nearest other.
        values[reference[used], np.arange(len(used))] = np.inf
        values[reference[used], np.arange(len(used))] = values.min(axis=0)
        return _against_anchors("prototypes", values, inverse_deviations(values), mixing, problem)

    rounds = zip(relevances, problem.rounds(), strict=True)
    return _fit((design(relevance, learning) for relevance, (learning, _) in rounds), problem)


def _against_anchors(
    kind: str, values: Floats, factor: Floats, mixing: Floats, problem: Problem
) -> _Design:
    centre, factor = values.mean(axis=0), factor / spread(values * factor) ** 0.5
    points = (values - centre) * factor
    anchors = points[problem.priority[:ANCHORS]]
    basis = kernel_basis(anchors)
    features = likeness(squared_distances(points, anchors)) @ basis
    return _Design(features, basis, Whole(kind, _NONE, _NONE, centre, factor, anchors, mixing))


def _fit(designs: Iterable[_Design], problem: Problem) -> WholeFit:
    """`designs` has one for each round."""
    held_out = np.zeros((len(PENALTIES), *problem.labels.shape), np.float32)
    for (learning, held), design in zip(problem.rounds(), designs, strict=False):
        for scores, penalty in zip(held_out, PENALTIES if held.any() else (), strict=False):
            coefficients, offsets = design.solve(problem.labels, learning, penalty)
            scores[held] = design.features[held] @ coefficients + offsets
    best = int(np.nansum((held_out - problem.labels) ** 2, axis=(1, 2)).argmin())
    coefficients, offsets = design.solve(problem.labels, learning, PENALTIES[best])
    readout = replace(design.readout, coefficients=design.basis @ coefficients, offsets=offsets)
    return WholeFit(held_out[best], readout)
