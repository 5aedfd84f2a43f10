import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, ward

from shotseek.vision.grouping import ward_groups


@pytest.mark.parametrize("seed", range(10))
def test_the_groups_are_those_of_scipy(seed):
    chance = np.random.default_rng(seed)
    size = int(chance.integers(2, 80))
    vectors, count = chance.standard_normal((size, 7), np.float32), int(chance.integers(1, size))
    groups, sums = ward_groups(vectors, count)
    theirs = fcluster(ward(vectors), count, "maxclust")
    np.testing.assert_array_equal(groups[:, None] == groups, theirs[:, None] == theirs)
    np.testing.assert_allclose(sums, (np.arange(count)[:, None] == groups) @ vectors, atol=1e-5)


def test_equal_vectors_still_fill_every_group():
    groups, _ = ward_groups(np.ones((49, 8), np.float32), 24)
    assert set(groups) == set(range(24))
