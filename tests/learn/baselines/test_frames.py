import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from planted import plant
from shotseek.errors import UsageError
from shotseek.learn import FrameSVM, TransductiveSVM
from shotseek.learn.baselines.machines import fit_machine, fit_path


def test_a_bag_takes_the_best_score_of_an_ordinary_svm():
    train, test = plant(30, tags=1), plant(10, tags=1, seed=1)
    given = train.labels[train.packed.owners, 0]
    frames = SVC(gamma=0.05, C=2).fit(train.packed.instances, given)
    expected = [frames.decision_function(bag).max() for bag in test.bags]
    ours = FrameSVM([0.05], [2]).fit(train.bags, train.labels).decision_function(test.bags)
    np.testing.assert_allclose(ours[:, 0], expected, atol=5e-3)


@pytest.mark.parametrize(("scale", "betas"), [(0.01, (10, 1e4)), (30, (1e-5, 1e-3))])
def test_the_search_of_the_papers_grid_follows_the_scale_of_the_data(scale, betas):
    rng = np.random.default_rng(0)
    angles, radii = rng.uniform(0, 7, 60), np.tile([1, 2], 30)
    rings = scale * radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    model = FrameSVM().fit(rings[:40, None], radii[:40])
    assert betas[0] <= model.beta_ <= betas[1]
    assert model.score(rings[40:, None], radii[40:]) == 1


def test_skipped_costs_would_have_given_the_same_machine():
    data = plant(10, tags=1)
    kernel, positive = rbf_kernel(data.packed.instances, gamma=0.05), data.shown == 0
    path = fit_path(kernel, positive, [0.1, 10, 1000], balanced=False)
    assert path[2] is path[1] is not path[0]
    direct = fit_machine(kernel, positive, np.full(len(kernel), 1000.0))
    np.testing.assert_allclose(path[2](kernel), direct(kernel), atol=5e-3)


def test_transduction_moves_the_margin_into_the_gap_between_clusters():
    rng = np.random.default_rng(0)
    sides = np.arange(120) % 2
    strips = np.column_stack([rng.uniform(-3, 3, 120), 3 * sides - 1.5 + rng.normal(0, 0.1, 120)])
    labelled = [[[-1, -1.5]], [[1, 1.5]]]
    inductive, transductive = (
        method([0.3], [100]).fit(labelled, [0, 1]).score(strips[:, None], sides)
        for method in (FrameSVM, TransductiveSVM)
    )
    assert inductive < 0.9
    assert transductive == 1


def test_a_grid_must_be_positive():
    with pytest.raises(UsageError, match="betas"):
        FrameSVM([0]).fit(plant(6).bags, np.arange(6) % 2)
