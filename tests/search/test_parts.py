import numpy as np
import pytest

from shotseek.search.part_space import signs
from shotseek.search.parts import PartMatcher, areas_of_votes


@pytest.mark.parametrize(("probes", "code_bytes"), [(1, 1), (7, 6), (32, 72)])
def test_the_tables_find_the_part_that_a_matrix_product_does(probes, code_bytes):
    random = np.random.default_rng(probes)
    codes = random.integers(0, 256, (20, 102, code_bytes), np.uint8)
    vectors = random.standard_normal((probes, 8 * code_bytes), np.float32)
    # The largest sum there can be, which must not overflow.
    codes[0, 50] = np.packbits(vectors[0] > 0)
    exact = signs(codes) @ vectors.T

    products, parts = PartMatcher(vectors).best(codes)

    tolerance = 2e-3 * code_bytes
    np.testing.assert_allclose(products, exact.max(axis=1), atol=tolerance)
    chosen = np.take_along_axis(exact, parts[:, None], axis=1)[:, 0]
    np.testing.assert_allclose(chosen, exact.max(axis=1), atol=2 * tolerance)


def test_votes_for_a_block_of_patches_give_its_area():
    owners = np.arange(100, dtype=np.uint8)[None]
    block = np.arange(100).reshape(10, 10)[1:4, 5:9].reshape(1, -1)
    (area,) = areas_of_votes(owners, block, np.ones(block.shape, np.float32))
    assert area == pytest.approx([0.5, 0.1, 0.4, 0.3], abs=0.11)
    assert area[:2] + area[2:] / 2 == pytest.approx([0.7, 0.25])
