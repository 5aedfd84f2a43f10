import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel

from planted import plant
from shotseek.learn import MiGraph, MimlSvmPlus
from shotseek.learn.bags import as_bags


def test_the_set_kernel_is_the_normalised_sum_over_pairs():
    data = plant(8)
    sums = np.array([[rbf_kernel(a, b, 0.02).sum() for b in data.bags] for a in data.bags])
    expected = sums / np.sqrt(np.outer(sums.diagonal(), sums.diagonal()))
    ours = MimlSvmPlus().kernel(data.packed, data.packed, 0.02)
    np.testing.assert_allclose(ours, expected, rtol=1e-5)


def test_migraph_counts_a_clique_once_and_the_set_kernel_does_not():
    bags = as_bags([[[0.0], [3.0]], [[0.0]] * 5 + [[3.0]]])
    assert MiGraph().kernel(bags, bags, 1)[0, 1] == pytest.approx(1)
    assert MimlSvmPlus().kernel(bags, bags, 1)[0, 1] == pytest.approx(6 / 52**0.5, abs=1e-3)
