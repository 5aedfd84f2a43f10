"""The simplest classifier of clips: ignore that they are bags."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from shotseek.learn.bags import Bags, BagsLike, Floats
from shotseek.learn.baselines.tuning import checked_grid, trial_of
from shotseek.learn.distances import spread
from shotseek.learn.estimator import BagEstimator
from shotseek.learn.logistic import logistic_rules


class MeanFrameLogistic(BagEstimator):
    """A logistic regression for each class on a bag's mean instance.

    The means are scaled to a mean squared distance of 1, and C is chosen for average precision
    on five inner folds.
    """

    def __init__(self, costs: Sequence[float] = (0.1, 1, 10, 100, 1000, 10000)) -> None:
        self.costs = costs

    def fit(self, bags: BagsLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        packed, labels = self._training(bags, y)
        means = packed.mean(packed.instances).astype(np.float64)
        centre = means.mean(axis=0)
        # The penalty ignores rotation, so nothing is lost by working in the span of the means.
        basis = np.linalg.svd(means - centre, full_matrices=False)[2].T / spread(means) ** 0.5
        values = (means - centre) @ basis
        trial = trial_of(packed, labels, groups)

        def merit(cost: float) -> float:
            scores = np.zeros(labels.shape)
            for held in trial.held:
                coefficients, intercepts = logistic_rules(values[~held], labels[~held], cost)
                scores[held] = values[held] @ coefficients + intercepts
            return trial.merit(scores, accuracy_weight=0)

        self.cost_ = max(checked_grid("costs", self.costs), key=merit)
        coefficients, intercepts = logistic_rules(values, labels, self.cost_)
        self.coef_ = basis @ coefficients
        self.intercept_ = intercepts - centre @ self.coef_
        return self

    def _scores(self, bags: Bags) -> Floats:
        scores: Floats = bags.mean(bags.instances) @ self.coef_ + self.intercept_
        return scores
