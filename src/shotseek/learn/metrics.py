"""The five multi-label measures of Wang et al. 2011, Table 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn import metrics

from shotseek.errors import UsageError


@dataclass(frozen=True)
class Measures:
    """Lower is better, except for `average_precision`, which ranks each bag's labels."""

    hamming_loss: float
    one_error: float
    coverage: float
    ranking_loss: float
    average_precision: float


def one_error(truth: ArrayLike, scores: ArrayLike) -> float:
    """The share of bags whose best-scored label is wrong. Labels that tie for best share it."""
    values = np.asarray(scores)
    best = values == values.max(axis=1, keepdims=True)
    return float(((best & (np.asarray(truth) != 1)).sum(axis=1) / best.sum(axis=1)).mean())


def measure(truth: ArrayLike, scores: ArrayLike, predicted: ArrayLike) -> Measures:
    """All three are (bags, classes). A bag with no label counts only in the Hamming loss.

    Coverage counts from 0, after Schapire and Singer: one less than scikit-learn's.
    """
    labels, values = np.asarray(truth, dtype=int), np.asarray(scores)
    if labels.ndim != 2 or labels.shape[1] < 2 or not labels.any():
        raise UsageError("Ranking labels takes a 0/1 matrix with two classes or more, and a 1.")
    labelled = labels.any(axis=1)
    ranked = labels[labelled], values[labelled]
    return Measures(
        float(metrics.hamming_loss(labels, np.asarray(predicted, dtype=int))),
        one_error(*ranked),
        float(metrics.coverage_error(*ranked)) - 1,
        float(metrics.label_ranking_loss(*ranked)),
        float(metrics.label_ranking_average_precision_score(*ranked)),
    )
