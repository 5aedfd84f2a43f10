import numpy as np
import pytest
from scipy.spatial.distance import cdist

from planted import plant
from shotseek.errors import UsageError
from shotseek.learn import ClassToBag, class_to_bag


def test_distances_follow_equations_2_and_3():
    data, queries = plant(15), plant(4, seed=1).bags
    model = ClassToBag(alpha=5).fit(data.bags, data.labels)
    elementary = np.array([cdist(data.packed.instances, bag).min(axis=1) for bag in queries])
    members = data.labels[data.packed.owners]
    np.testing.assert_allclose(model.plain_distances(queries), elementary @ members)
    np.testing.assert_allclose(model.distances(queries), elementary @ np.vstack(model.relevance_))


def test_lambda_is_equation_5_of_the_relevances():
    data = plant(15)
    model = ClassToBag().fit(data.bags, data.labels)
    distances, weights = model.distances(data.bags), np.vstack(model.relevance_)
    within = (distances * data.labels).sum(axis=0) + 0.01 * (weights**2).sum(axis=0)
    expected = within / (distances * (1 - data.labels)).sum(axis=0)
    np.testing.assert_allclose(model.lambda_, expected, rtol=1e-6)
    assert all(len(steps) > 1 and (np.diff(steps) <= 0).all() for steps in model.objective_)


def test_relevance_falls_on_the_frames_that_tagged_clips_share():
    data = plant(60)
    weights = np.vstack(ClassToBag().fit(data.bags, data.labels).relevance_)
    np.testing.assert_allclose(data.packed.sum(weights), data.labels, atol=1e-9)
    assert weights[data.marks].sum() / weights.sum() > 0.95


def test_the_random_start_does_not_change_the_answer():
    data = plant(30)
    one, other = (ClassToBag(1, random_state=seed).fit(data.bags, data.labels) for seed in (1, 2))
    np.testing.assert_allclose(np.vstack(one.relevance_), np.vstack(other.relevance_), atol=1e-4)


@pytest.mark.parametrize("alpha", [0, -1, np.nan, "small"])
def test_alpha_must_be_positive(alpha):
    with pytest.raises(UsageError, match="alpha"):
        ClassToBag(alpha).fit(plant(10).bags, np.arange(10) % 2)


def test_too_many_distances_are_refused(monkeypatch):
    monkeypatch.setattr(class_to_bag, "MOST_DISTANCES", 100)
    with pytest.raises(UsageError, match="BagClassifier"):
        ClassToBag().fit(plant(10).bags, np.arange(10) % 2)
