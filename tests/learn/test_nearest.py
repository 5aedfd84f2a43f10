import numpy as np
import pytest
from scipy.spatial.distance import cdist

from shotseek.learn import nearest
from shotseek.learn.bags import Bags


@pytest.mark.parametrize("block", [4, 16, 1024])
def test_distances_are_euclidean_whatever_the_blocks(block, monkeypatch):
    monkeypatch.setattr(nearest, "BLOCK", block)
    rng = np.random.default_rng(block)
    sizes = [1, 3, 40, 2, 2, 17, 1, 5, 30]
    bags = Bags.of_sizes(rng.standard_normal((sum(sizes), 6)), sizes)
    expected = [cdist(bags.instances, bag).min(axis=1) for bag in bags.split(bags.instances)]
    np.testing.assert_allclose(nearest.nearest_among(bags).T, expected, atol=1e-9)
    np.testing.assert_allclose(nearest.nearest_in_bags(bags.instances, bags).T, expected, atol=1e-6)
