"""Learning to score whole bags, from one summary of each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags, Floats, Indices, Mask
from shotseek.learn.distances import inverse_deviations, spread, squared_distances
from shotseek.learn.tagger.problem import LANDMARKS, Problem
from shotseek.learn.tagger.readouts import Whole, likeness
from shotseek.learn.tagger.ridge import gram_of, kernel_basis, penalised

PENALTIES = (0.1, 1.0)
# Refilling unknown labels with the fit's own values converges on the fit that ignores them.
REFILLS = 4
NO_MIXING = np.empty(0, np.float32)


@dataclass(frozen=True)
class WholeFit:
    """`held_out` is (bags, tags). `readout` is fitted to all bags."""

    held_out: Floats
    readout: Whole


class _Embedding:
    """Summaries as kernel features."""

    def __init__(self, kind: str, values: Floats, mixing: Floats, priority: Indices) -> None:
        self.kind, self.mixing, self.centre = kind, mixing, values.mean(axis=0)
        even = np.ones(values.shape[1], np.float32)
        self.factor = inverse_deviations(values) if kind == "prototypes" else even
        self.factor /= spread(values * self.factor) ** 0.5
        points = (values - self.centre) * self.factor
        self.anchors = points[priority[:LANDMARKS]]
        self.basis = kernel_basis(self.anchors)
        self.features = likeness(squared_distances(points, self.anchors)) @ self.basis
        self.gram = gram_of(self.features)

    def solve(self, labels: Floats, learning: Mask, penalty: float) -> tuple[Floats, Floats]:
        features, known = self.features[learning], ~np.isnan(labels[learning])
        whiten = penalised(self.gram - gram_of(self.features[~learning]), penalty)
        offsets = (np.nansum(labels[learning], 0) / np.maximum(known.sum(0), 1)).astype(np.float32)
        targets = np.where(known, labels[learning] - offsets, 0)
        for _ in range(1 if known.all() else REFILLS):
            coefficients = whiten @ (whiten.T @ (features.T @ targets))
            targets = np.where(known, targets, features @ coefficients)
        return coefficients, offsets


def fit_whole(kind: str, values: Floats, problem: Problem, mixing: Floats = NO_MIXING) -> WholeFit:
    """For a summary that no label has shaped."""
    embedding = _Embedding(kind, values, mixing, problem.priority)
    return _fit([embedding] * (len(problem.held) + 1), problem)


def fit_prototypes(
    nearest: Floats, reference: Indices, relevances: Iterable[Bags], problem: Problem
) -> WholeFit:
    """A bag's summary is eq. 3's term for each reference bag: its weighted distance from it.

    `nearest` is (bags, landmarks), and `relevances` holds the landmarks' for each round.
    """

    def embedding(relevance: Bags, learning: Mask) -> _Embedding:
        # Bags without a tag have no relevance, and weigh their instances evenly.
        weights = relevance.instances.sum(axis=1) + 1e-6
        weights /= relevance.sum(weights)[relevance.owners]
        used = np.flatnonzero(learning[reference])
        mixing = weights[:, None] * (relevance.owners[:, None] == used)
        values = nearest @ mixing
        # No unseen bag is at distance 0, so a bag stands as far from itself as its nearest other.
        values[reference[used], np.arange(len(used))] = np.inf
        values[reference[used], np.arange(len(used))] = values.min(axis=0)
        return _Embedding("prototypes", values, mixing, problem.priority)

    rounds = zip(relevances, problem.rounds(), strict=True)
    return _fit((embedding(relevance, learning) for relevance, (learning, _) in rounds), problem)


def _fit(embeddings: Iterable[_Embedding], problem: Problem) -> WholeFit:
    held_out = np.zeros((len(PENALTIES), *problem.labels.shape), np.float32)
    for embedding, (learning, held) in zip(embeddings, problem.rounds(), strict=True):
        for scores, penalty in zip(held_out, PENALTIES if held.any() else (), strict=False):
            coefficients, offsets = embedding.solve(problem.labels, learning, penalty)
            scores[held] = embedding.features[held] @ coefficients + offsets
    best = int(np.nansum((held_out - problem.labels) ** 2, axis=(1, 2)).argmin())
    coefficients, offsets = embedding.solve(problem.labels, learning, PENALTIES[best])
    readout = Whole(
        embedding.kind,
        embedding.mixing,
        embedding.centre,
        embedding.factor,
        embedding.anchors,
        embedding.basis @ coefficients,
        offsets,
    )
    return WholeFit(held_out[best], readout)
