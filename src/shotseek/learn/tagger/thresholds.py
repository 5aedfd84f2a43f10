"""Where a probability becomes a yes."""

import numpy as np

from shotseek.learn.bags import Floats


def thresholds_for(held_out: Floats, labels: Floats, recall: float | None) -> Floats:
    """For each tag, the probability that gives the best F1, or else the wanted recall."""
    thresholds = np.ones(labels.shape[1])
    for tag in np.flatnonzero((labels == 1).any(axis=0)):
        if recall is None:
            thresholds[tag] = best_f1_threshold(held_out[:, tag])
        else:
            thresholds[tag] = recall_threshold(held_out[labels[:, tag] == 1, tag], recall)
    return thresholds


def best_f1_threshold(probabilities: Floats) -> float:
    """Half the best F1 that calibrated probabilities expect, which is where that F1 is reached.

    Lipton, Elkan and Naryanaswamy 2014. With few examples this is steadier than the cut that
    happened to score best.
    """
    found = np.cumsum(np.sort(probabilities)[::-1])
    return float((found / (np.arange(1, len(found) + 1) + found[-1])).max())


def recall_threshold(positives: Floats, recall: float) -> float:
    """The highest threshold at which an unseen positive passes with probability `recall`.

    It falls below the k-th lowest of n known positives k times in n + 1. Where there are too few
    to promise that much, the odds of the lowest are cut by the shortfall.
    """
    rank = (1 - recall) * (len(positives) + 1) + 1e-9
    lowest = float(np.sort(positives)[min(max(int(rank), 1), len(positives)) - 1])
    share = min(rank, 1.0)
    return lowest * share / (lowest * share + 1 - lowest)
