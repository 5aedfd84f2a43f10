import numpy as np
import pytest

from shotseek.errors import UsageError
from shotseek.learn.lsa import LatentSpace
from shotseek.learn.projection import cosines


@pytest.mark.parametrize("shape", [(12, 40), (40, 12)])
def test_the_projection_is_that_of_the_truncated_svd(shape):
    counts = np.random.default_rng(0).poisson(2, shape)
    left = np.linalg.svd(counts.T)[0][:, :5]
    found = LatentSpace.fit(counts, 5, raw=True).project(counts)
    np.testing.assert_allclose(np.abs(found), np.abs(counts @ left), atol=2e-3)


@pytest.mark.parametrize("raw", [True, False])
def test_terms_that_occur_together_come_to_match(raw):
    counts = [[3, 2, 0, 0], [2, 3, 0, 0], [0, 0, 4, 3], [0, 0, 3, 4]]
    first, *others = LatentSpace.fit(counts, 2, raw=raw).project(np.eye(4))
    np.testing.assert_allclose(cosines(first, others), [1, 0, 0], atol=1e-4)


def test_a_rare_term_weighs_more_than_one_in_every_document():
    common, rare = LatentSpace.fit([[1, 1], [1, 0], [1, 0]], 2).weigh([4, 4])
    np.testing.assert_allclose([common, rare], 2 * np.log([4 / 3.5, 4 / 1.5]), rtol=1e-6)


@pytest.mark.parametrize(("counts", "rank"), [([[1, 2, 3]] * 5, 1), ([[0, 0]], 0)])
def test_there_are_no_more_factors_than_the_rank(counts, rank):
    assert LatentSpace.fit(counts, 3).project(counts).shape[1] == rank


@pytest.mark.parametrize("counts", [[], [[-1]], [[np.nan]], [[np.inf]], [1]])
def test_what_is_not_a_matrix_of_counts_is_refused(counts):
    with pytest.raises(UsageError, match="A latent space needs"):
        LatentSpace.fit(counts, 2)
