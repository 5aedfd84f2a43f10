import numpy as np
import pytest

from shotseek.spaces.codes import CodeSpace


def estimates(space, vectors, query):
    scores = np.zeros(len(vectors), np.float32)
    space.probe(query).add_rows(space.encode(vectors), 0, np.arange(len(vectors)), scores)
    return scores + space.mean @ query


def decaying(count, size, seed):
    vectors = np.random.default_rng(seed).standard_normal((count, size)) + 1
    return (vectors / np.sqrt(np.arange(1, size + 1)) / 3).astype(np.float32)


@pytest.mark.parametrize(("size", "blocks"), [(5, 1), (126, 1), (200, 2), (40, 3)])
def test_a_product_with_codes_is_close_to_the_true_one(size, blocks):
    vectors, query = decaying(800, size, 0), decaying(1, size, 1)[0]
    errors = estimates(CodeSpace.fit(vectors, blocks), vectors, query) - vectors @ query
    assert np.sqrt(np.mean(errors**2)) < 0.16 * (vectors @ query).std()


def test_a_vector_far_outside_the_sample_is_not_clipped():
    vectors = decaying(800, 60, 0)
    strange = vectors.mean(axis=0) + 10 * (vectors[:1] - vectors.mean(axis=0))
    estimate = estimates(CodeSpace.fit(vectors, 1), strange, strange[0])
    assert estimate == pytest.approx(strange @ strange[0], rel=0.1)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_sum_does_not_overflow(sign):
    space = CodeSpace(np.zeros(126, "f4"), np.eye(126, dtype="f4"), np.ones(126, "f4"))
    ones = np.ones((1, 126), np.float32)
    assert estimates(space, ones, sign * ones[0]) == pytest.approx(sign * 126, rel=0.1)


def test_scanning_the_first_block_then_adding_the_rest_gives_the_whole_product():
    vectors, query = decaying(300, 200, 0), decaying(1, 200, 1)[0]
    space = CodeSpace.fit(vectors, 2)
    codes, probe, scores = space.encode(vectors), space.probe(query), np.zeros(300, np.float32)
    probe.add_all(codes[:, :64].copy(), scores)
    probe.add_rows(codes[:, 64:].copy(), 1, np.arange(300), scores)
    assert scores + space.mean @ query == pytest.approx(estimates(space, vectors, query), abs=1e-5)


def test_vectors_that_are_all_alike_still_give_numbers():
    vectors = np.ones((10, 8), np.float32)
    assert estimates(CodeSpace.fit(vectors, 1), vectors, vectors[0]) == pytest.approx(8, abs=1e-3)
