"""One-against-the-rest support vector machines on a given kernel."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from shotseek.arrays import Mask
from shotseek.learn.bags import Floats

# The corners of the paper's grid, where C is huge and labels conflict, would run for minutes.
STEPS_PER_SAMPLE = 20


@dataclass(frozen=True)
class Machine:
    """Dual coefficients, one for each sample."""

    duals: Floats
    bias: float

    def __call__(self, kernel: Floats) -> Floats:
        return kernel @ self.duals + self.bias


def fit_machine(kernel: Floats, positive: Mask, costs: Floats) -> Machine:
    """`costs` is each sample's C. With one side missing, the machine always answers the other."""
    duals = np.zeros(len(kernel))
    if positive.all() or not positive.any():
        return Machine(duals, 1.0 if positive.any() else -1.0)
    solver = SVC(kernel="precomputed", max_iter=1000 + STEPS_PER_SAMPLE * len(kernel))
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        solver.fit(kernel, positive, sample_weight=costs)
    duals[solver.support_] = solver.dual_coef_[0]
    return Machine(duals, float(solver.intercept_[0]))


def fit_path(
    kernel: Floats, positive: Mask, costs: Sequence[float], *, balanced: bool
) -> list[Machine]:
    """A machine for each C, in rising order. `balanced` gives both sides the same total cost."""
    shares = np.where(positive, positive.mean(), 1 - positive.mean())
    weights = 0.5 / shares if balanced else np.ones(len(positive))
    machines: list[Machine] = []
    settled = False
    for cost in costs:
        machines.append(machines[-1] if settled else fit_machine(kernel, positive, cost * weights))
        # Once no coefficient is at its bound, a higher bound changes nothing.
        settled = bool((np.abs(machines[-1].duals) < 0.999 * cost * weights).all())
    return machines


def held_out_scores(
    kernel: Floats, labels: Floats, folds: list[Mask], costs: Sequence[float], *, balanced: bool
) -> Floats:
    """Shape (costs, samples, classes)."""
    scores = np.zeros((len(costs), *labels.shape))
    for held in folds:
        inner, outer = kernel[np.ix_(~held, ~held)], kernel[np.ix_(held, ~held)]
        for k, column in enumerate(labels[~held].T):
            path = fit_path(inner, column == 1, costs, balanced=balanced)
            scores[:, held, k] = [machine(outer) for machine in path]
    return scores
