"""Learning to score instances, from labels that only their bags have."""

from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags, Floats
from shotseek.learn.tagger.moments import smoothed
from shotseek.learn.tagger.problem import Problem
from shotseek.learn.tagger.ridge import gram_of, leave_out_operator, penalised

PENALTY = 1.5
# Where unknown bags stand in for negatives, many are wrong, and a bold fit would learn that.
PRESUMED_PENALTY = 8.0
STEPS = 4
# Log odds between the score of a typical instance of a tag and an average score.
SHARPNESS = 5.0
# The share of each label that stays with P-C2B relevance, so that a mistake cannot feed itself.
ANCHORING = 0.25


@dataclass(frozen=True)
class InstanceFit:
    """`held_out` is (instances, tags). The rest is fitted to all bags."""

    held_out: Floats
    coefficients: Floats
    offsets: Floats


def fit_instances(
    features: Bags, gaps: Floats, seeds: list[Floats], hints: Floats, problem: Problem
) -> InstanceFit:
    """`seeds` is each round's P-C2B relevance, and `hints` the names' score for each instance."""
    penalty = PRESUMED_PENALTY if problem.presumed else PENALTY
    whole = gram_of(features.instances)
    held_out = np.zeros_like(seeds[0])
    for (learning, held), seed in zip(problem.rounds(), seeds, strict=True):
        rows, held_rows = features.rows(learning), features.rows(held)
        unseen = features.instances[held_rows]
        whiten = penalised(whole - gram_of(unseen), penalty)
        bags = Bags.of_sizes(features.instances[rows] @ whiten, features.sizes[learning])
        targets = _instance_labels(
            bags, gaps[rows], seed[rows], hints[rows], problem.labels[learning]
        )
        offsets = targets.mean(axis=0)
        coefficients = whiten @ (bags.instances.T @ (targets - offsets))
        held_out[held_rows] = unseen @ coefficients + offsets
    return InstanceFit(held_out, coefficients, offsets)


def _instance_labels(
    bags: Bags, gaps: Floats, seed: Floats, hints: Floats, labels: Floats
) -> Floats:
    """Start from relevance, then let the other bags say again where each bag's tags lie."""
    leave_out = leave_out_operator(bags)
    first = targets = _peaked(smoothed(seed, gaps), bags)
    anchoring = ANCHORING * (labels == 1).astype(np.float32)[bags.owners]
    for _ in range(STEPS):
        centred = targets - targets.mean(axis=0)
        residuals = centred - bags.instances @ (bags.instances.T @ centred)
        scores = smoothed(centred - leave_out @ residuals, gaps)
        targets = anchoring * first + (1 - anchoring) * _posterior(scores + hints, bags, labels)
    return targets


def _posterior(scores: Floats, bags: Bags, labels: Floats) -> Floats:
    """How likely each instance is to show each tag, given its score and its bag's labels."""
    yes, no = labels == 1, labels == 0
    peaks = bags.max(scores)
    typical = (peaks * yes).sum(axis=0) / np.maximum(yes.sum(axis=0, dtype=np.float32), 1)
    typical = np.maximum(typical, scores.std(axis=0) + 1e-6)
    odds = np.exp(SHARPNESS * (np.clip(scores / typical, -2, 2) - 0.5))
    # People leave tags out. How often shows in the clearest bags that are still labelled no.
    clear = peaks > typical
    missed = np.float32((clear & no).sum() / max((clear & (yes | no)).sum(), 1))
    # A bag with a tag has an instance that shows it, however poor its best one looks.
    boosts = np.maximum(float(np.exp(SHARPNESS / 2)) / bags.max(odds), 1)
    odds *= np.where(yes, boosts, np.where(no, missed**2, 1))[bags.owners] * yes.any(axis=0)
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    return np.where(yes[bags.owners], _peaked(shares, bags), shares)


def _peaked(weights: Floats, bags: Bags) -> Floats:
    peaked: Floats = weights / np.maximum(bags.max(weights), 1e-20)[bags.owners]
    return peaked
