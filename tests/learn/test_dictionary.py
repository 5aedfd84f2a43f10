import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from shotseek.errors import UsageError
from shotseek.learn.dictionary import VisualDictionary


def points(seed, count=2000):
    return np.random.default_rng(seed).random((count, 6), np.float32)


def test_the_terms_fit_nearly_as_well_as_those_of_scikit_learn():
    regions = points(0)
    terms = VisualDictionary.fit(regions, 50).terms
    error = cdist(regions, terms, "sqeuclidean").min(axis=1).sum()
    assert error < 1.08 * KMeans(50, random_state=0).fit(regions).inertia_


@pytest.mark.parametrize("seed", range(5))
def test_memberships_are_probabilities_that_fall_with_distance(seed):
    regions, dictionary = points(seed, 300), VisualDictionary(points(seed + 9, 80))
    distances, shares = cdist(regions, dictionary.terms), dictionary.memberships(regions)
    np.testing.assert_allclose(shares.sum(axis=1), 1, atol=1e-5)
    assert (np.diff(np.take_along_axis(shares, distances.argsort(axis=1), axis=1)) <= 1e-4).all()
    hard = dictionary.memberships(regions, soft=False)
    np.testing.assert_array_equal(hard, np.eye(80)[distances.argmin(axis=1)])


def test_a_region_on_a_term_has_it_alone_and_one_on_a_border_is_shared():
    dictionary = VisualDictionary(np.array([[0], [2], [9]], np.float32))
    shares = dictionary.memberships(np.array([[2], [1]], np.float32))
    np.testing.assert_allclose(shares, [[0, 1, 0], [0.5, 0.5, 0]])


def test_repeated_regions_do_not_become_repeated_terms():
    terms = VisualDictionary.fit([[1, 1], [5, 5]] * 4, 6).terms
    assert sorted(terms.tolist()) == [[1, 1], [5, 5]]


@pytest.mark.parametrize(("features", "size"), [([], 2), ([[1]], 0), ([[np.nan]], 1), ([1, 2], 1)])
def test_unusable_features_and_sizes_are_refused(features, size):
    with pytest.raises(UsageError, match="A dictionary needs"):
        VisualDictionary.fit(features, size)
