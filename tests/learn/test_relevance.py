import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from shotseek.learn.bags import Bags
from shotseek.learn.relevance import best_weights, learn_relevance, objective


def problem(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 7, 4)
    bags = Bags.of_sizes(np.empty(0), sizes)
    within, between = rng.uniform(1, 2, (2, sizes.sum()))
    return bags, within, between, 1 / sizes[bags.owners]


def general_solver(function, bags, start):
    each_sums_to_one = LinearConstraint(bags.owners == np.arange(len(bags))[:, None], 1, 1)
    options = {"ftol": 1e-14, "maxiter": 500}
    bounds = [(0, 1)] * len(start)
    return minimize(function, start, bounds=bounds, constraints=each_sums_to_one, options=options)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("alpha", [0.01, 0.3, 5])
def test_the_projection_solves_the_quadratic_programme(seed, alpha):
    bags, costs, _, even = problem(seed)
    expected = general_solver(lambda w: w @ costs + alpha * w @ w, bags, even).x
    np.testing.assert_allclose(best_weights(costs, bags, alpha), expected, atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("alpha", [0.01, 1])
def test_the_objective_never_rises_and_ends_at_the_optimum(seed, alpha):
    bags, within, between, even = problem(seed)
    solution = learn_relevance(within, between, bags, alpha, even)
    best = general_solver(lambda w: objective(w, within, between, alpha), bags, even).fun
    assert (np.diff(solution.objective) <= 0).all()
    assert solution.objective[-1] == pytest.approx(best, abs=1e-7)


def test_weights_sum_to_one_when_costs_dwarf_alpha():
    bags, costs, _, _ = problem(0)
    np.testing.assert_allclose(bags.sum(best_weights(costs * 1e14, bags, 0.01)), 1)
