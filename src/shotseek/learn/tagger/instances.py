"""Learning to score instances, from labels that only their bags have."""

from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags, Floats
from shotseek.learn.tagger.moments import smoothed
from shotseek.learn.tagger.problem import Problem
from shotseek.learn.tagger.ridge import gram_of, leave_out_operator, penalised

PENALTY = 0.5
STEPS = 4
SHARPNESS = 5.0
MISS = 1.0
MID = 0.5
KEEP = 0.25
HINT = 1.0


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
    leave_out = leave_out_operator(bags)
    first = targets = _peaked(smoothed(seed, links), bags)
    hints = hints * HINT * _trust(bags.max(hints), labels)
    for _ in range(STEPS):
        centred = targets - targets.mean(axis=0)
        residuals = centred - bags.instances @ (bags.instances.T @ centred)
        scores = smoothed(centred - leave_out @ residuals, links)
        targets = KEEP * first + (1 - KEEP) * _posterior(scores + hints, bags, labels)
    return targets


def _trust(scores: Floats, labels: Floats) -> Floats:
    """From 0 for a name that tells a tag's bags from the others by chance at best, to 1."""
    yes, no = labels == 1, labels == 0
    gap = (_mean_where(scores, yes) - _mean_where(scores, no)) / (scores.std(axis=0) + 1e-9)
    error = np.sqrt(1 / np.maximum(yes.sum(axis=0), 1) + 1 / np.maximum(no.sum(axis=0), 1))
    trust: Floats = np.clip(gap - error, 0, 1).astype(np.float32)
    return trust


def _mean_where(values: Floats, chosen) -> Floats:
    return (values * chosen).sum(axis=0) / np.maximum(chosen.sum(axis=0), 1).astype(np.float32)


def _posterior(scores: Floats, bags: Bags, labels: Floats) -> Floats:
    """How likely each instance is to show each tag, given its score and its bag's labels."""
    yes, no = labels == 1, labels == 0
    peaks = bags.max(scores)
    typical = np.maximum(_mean_where(peaks, yes), scores.std(axis=0) + 1e-6)
    clear = peaks > typical
    missed = MISS * float((clear & no).sum() / max((clear & (yes | no)).sum(), 1))
    levels = np.clip(scores / typical, -2, 2)
    odds = np.exp(SHARPNESS * (levels - MID))
    # A bag with a tag has an instance that shows it, however poor its best one looks.
    boosts = np.maximum(np.exp(SHARPNESS * (1 - MID)) / bags.max(odds), 1)
    odds *= np.where(yes, boosts, np.where(no, np.float32(missed**2), 1))[bags.owners]
    shares = odds / (1 + odds.sum(axis=1, keepdims=True))
    return np.where(yes[bags.owners], _peaked(shares, bags), shares)


def _peaked(weights: Floats, bags: Bags) -> Floats:
    peaked: Floats = weights / np.maximum(bags.max(weights), 1e-20)[bags.owners]
    return peaked
