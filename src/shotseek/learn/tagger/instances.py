"""Learning to score instances, from labels that only their bags have."""

from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags, Floats
from shotseek.learn.tagger.moments import contested, smoothed
from shotseek.learn.tagger.problem import Problem
from shotseek.learn.tagger.ridge import gram_of, leave_out_operator, penalised

PENALTY = 1.0
STEPS = 4
SHARPNESS = 8.0


@dataclass(frozen=True)
class InstanceFit:
    """`held_out` is (instances, tags). The rest is fitted to all bags."""

    held_out: Floats
    coefficients: Floats
    offsets: Floats


def fit_instances(
    features: Bags, links: Floats, seeds: list[Floats], hints: Floats, problem: Problem
) -> InstanceFit:
    """`seeds` is each round's P-C2B relevance, and `hints` the names' score for each instance."""
    whole = gram_of(features.instances)
    held_out = np.zeros_like(seeds[0])
    for (learning, held), seed in zip(problem.rounds(), seeds, strict=True):
        rows, held_rows = features.rows(learning), features.rows(held)
        unseen = features.instances[held_rows]
        whiten = penalised(whole - gram_of(unseen), PENALTY)
        bags = Bags.of_sizes(features.instances[rows] @ whiten, features.sizes[learning])
        targets = _instance_labels(
            bags, links[:, rows], seed[rows], hints[rows], problem.labels[learning]
        )
        offsets = targets.mean(axis=0)
        coefficients = whiten @ (bags.instances.T @ (targets - offsets))
        held_out[held_rows] = unseen @ coefficients + offsets
    return InstanceFit(held_out, coefficients, offsets)


def _instance_labels(
    bags: Bags, links: Floats, seed: Floats, hints: Floats, labels: Floats
) -> Floats:
    """Start from relevance, then let the other bags say again where each bag's tags lie."""
    leave_out = leave_out_operator(bags.instances, bags)
    yes, unknown = (labels == 1)[bags.owners], np.isnan(labels)[bags.owners]
    targets = _peaked(smoothed(seed, links), bags)
    for _ in range(STEPS):
        centred = targets - targets.mean(axis=0)
        residuals = centred - bags.instances @ (bags.instances.T @ centred)
        scores = smoothed(targets - leave_out @ residuals, links)
        leads = contested(np.where(yes, scores, -1))
        likely = 1 / (
            1 + np.exp(-np.clip(SHARPNESS * (leads - bags.max(leads)[bags.owners] / 2), -30, 30))
        )
        targets = _peaked(likely * yes, bags) + unknown * np.clip(scores, 0, 1)
    return targets


def _peaked(weights: Floats, bags: Bags) -> Floats:
    """A bag with a tag has at least one instance that shows it."""
    peaked: Floats = weights / np.maximum(bags.max(weights), 1e-20)[bags.owners]
    return peaked
