"""Support vector machines on kernels between whole bags."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from shotseek.learn.bags import Bags, BagsLike, Floats
from shotseek.learn.baselines.machines import fit_path, held_out_scores
from shotseek.learn.baselines.tuning import checked_grid, sample_trial, trial_of
from shotseek.learn.distances import gaussian, spread, squared_distances
from shotseek.learn.estimator import BagEstimator

CHUNK_ROWS = 1024
TUNING_INSTANCES = 4000


class _SetKernelSVM(BagEstimator):
    """The kernel of two bags is a weighted sum of their instances' Gaussian kernels, normalised.

    γ is one of `gammas`, over the mean squared distance between instances. It and C are chosen on
    five inner folds.
    """

    _balanced: ClassVar[bool]

    def __init__(
        self,
        gammas: Sequence[float] = (0.25, 1, 4, 16),
        costs: Sequence[float] = (0.1, 1, 10, 100),
    ) -> None:
        self.gammas = gammas
        self.costs = costs

    def fit(self, bags: BagsLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        gammas, costs = checked_grid("gammas", self.gammas), checked_grid("costs", self.costs)
        packed, labels = self._training(bags, y)
        self.centre_ = packed.instances.mean(axis=0, dtype=np.float64)
        self.bags_ = self._centred(packed)
        trial = sample_trial(trial_of(self.bags_, labels, groups), TUNING_INSTANCES)
        merits = {}
        for gamma in np.divide(gammas, spread(packed.instances)).tolist():
            kernel = self.kernel(trial.bags, trial.bags, gamma)
            path = held_out_scores(kernel, trial.labels, trial.held, costs, balanced=self._balanced)
            for cost, scores in zip(costs, path, strict=True):
                merits[gamma, cost] = trial.merit(scores)
        self.gamma_, self.cost_ = max(merits, key=merits.__getitem__)
        kernel = self.kernel(self.bags_, self.bags_, self.gamma_)
        self.machines_ = [
            fit_path(kernel, column == 1, [self.cost_], balanced=self._balanced)[0]
            for column in labels.T
        ]
        return self

    def kernel(self, left: Bags, right: Bags, gamma: float) -> Floats:
        """Shape (left, right), and 1 between a bag and itself."""
        right_weights = self._unit_weights(right, gamma)
        strips = []
        for chunk in left.chunks(CHUNK_ROWS):
            block = gaussian(squared_distances(chunk.instances, right.instances), gamma)
            block *= self._unit_weights(chunk, gamma)[:, None]
            strips.append(right.sum(chunk.sum(block).T * right_weights[:, None]).T)
        return np.concatenate(strips).astype(np.float64)

    def _unit_weights(self, bags: Bags, gamma: float) -> Floats:
        parts = []
        for bag in bags.split(bags.instances):
            own = gaussian(squared_distances(bag, bag), gamma)
            np.fill_diagonal(own, 1)
            weights = self._weights(own)
            parts.append(weights / np.sqrt(weights @ own @ weights))
        return np.concatenate(parts).astype(np.float32)

    def _weights(self, own: Floats) -> Floats:
        """The weight of each instance of a bag, from the kernel among them."""
        raise NotImplementedError

    def _centred(self, bags: Bags) -> Bags:
        return bags.holding((bags.instances - self.centre_).astype(np.float32))

    def _scores(self, bags: Bags) -> Floats:
        kernel = self.kernel(self._centred(bags), self.bags_, self.gamma_)
        return np.column_stack([machine(kernel) for machine in self.machines_])


class MiGraph(_SetKernelSVM):
    """miGraph (Zhou, Sun and Li 2009): a clique of like instances counts as one."""

    _balanced = False

    def _weights(self, own: Floats) -> Floats:
        distances = 1 - own
        mean = distances.sum() / max(len(own) * (len(own) - 1), 1)
        links = (distances < mean) | (distances == 0)
        weights: Floats = 1 / links.sum(axis=1)
        return weights


class MimlSvmPlus(_SetKernelSVM):
    """MIMLSVM+ (Li et al. 2011): a plain set kernel, with costs rescaled for rare classes."""

    _balanced = True

    def _weights(self, own: Floats) -> Floats:
        return np.ones(len(own))
