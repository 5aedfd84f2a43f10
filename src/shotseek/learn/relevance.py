"""The significance coefficients of Wang et al. 2011: eqs. 4 to 8 and Algorithm 1."""

from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags, Floats, Indices

# Algorithm 1 is Newton's method on λ, and settles in under ten steps.
MAX_STEPS = 100
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Solution:
    """A weight for each instance of a class, and λ at the start and after each step."""

    weights: Floats
    objective: list[float]


def project_on_simplices(values: Floats, bags: Bags) -> Floats:
    """The nearest weights that are not negative and sum to one in each bag."""
    starts, owners = bags.offsets[:-1], bags.owners
    # No value more than 1 below its bag's largest gets weight, so clipping keeps the sums exact.
    values = np.maximum(values - np.maximum.reduceat(values, starts)[owners], -1.0)
    ordered = values[np.lexsort((-values, owners))]
    sums = np.cumsum(ordered)
    sums -= (sums - ordered)[starts][owners]
    ranks: Indices = np.arange(1, len(values) + 1) - starts[owners]
    levels = np.maximum.reduceat((sums - 1) / ranks, starts)
    weights: Floats = np.maximum(values - levels[owners], 0)
    return weights


def best_weights(costs: Floats, bags: Bags, alpha: float) -> Floats:
    """Eq. 8 for every bag. Completing the square turns it into a projection."""
    return project_on_simplices(costs / (-2 * alpha), bags)


def objective(weights: Floats, within: Floats, between: Floats, alpha: float) -> float:
    """Eq. 5, which is also λ in step 1 of Algorithm 1."""
    apart = max(float(weights @ between), float(np.finfo(np.float32).tiny))
    return float(weights @ within + alpha * (weights @ weights)) / apart


def learn_relevance(
    within: Floats, between: Floats, bags: Bags, alpha: float, start: Floats
) -> Solution:
    """Algorithm 1 for one class, whose bags are `bags`, from the feasible weights `start`.

    `within` and `between` are each instance's distances to the bags in and outside the class.
    """
    within, between = within.astype(np.float64), between.astype(np.float64)
    weights, history = start, [objective(start, within, between, alpha)]
    for _ in range(MAX_STEPS):
        stepped = best_weights(within - history[-1] * between, bags, alpha)
        value = objective(stepped, within, between, alpha)
        if value >= history[-1] * (1 - TOLERANCE):
            break
        weights = stepped
        history.append(value)
    return Solution(weights, history)
