import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import average_precision_score

from shotseek.errors import UsageError
from shotseek.learn.projection import (
    best_projection_size,
    cosines,
    incremental_cosines,
    mean_precision,
    similarity,
)


def test_similarity_weighs_each_channels_cosine_at_its_own_size():
    queries = {"color": [1, 0, 5], "texture": [3, 4]}
    documents = {"color": [[2, 0, -9], [0, 1, 5]], "texture": [[4, 3], [3, 4]]}
    found = similarity(queries, documents, weights={"texture": 0.5}, sizes={"color": 2})
    np.testing.assert_allclose(found, [1 + 0.5 * 24 / 25, 0.5], atol=1e-6)


def test_a_zero_vector_matches_nothing():
    assert cosines([0, 0], [[1, 2], [0, 0]]).tolist() == [0, 0]
    assert not incremental_cosines([0, 0], [[1, 2], [0, 0]]).any()


@pytest.mark.parametrize("seed", range(5))
def test_incremental_cosines_equal_the_cosine_taken_afresh_at_each_size(seed):
    query, *documents = vectors = np.random.default_rng(seed).normal(size=(7, 12))
    for size, found in enumerate(incremental_cosines(query, documents).T, start=1):
        expected = 1 - cdist(vectors[:1, :size], vectors[1:, :size], "cosine")[0]
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("criterion", ["rocchio", "precision"])
def test_the_chosen_size_takes_the_factor_that_separates_and_stops_before_the_one_that_misleads(
    criterion,
):
    positives = [[1, 0, 2, -9], [1, 0.1, 2, -9]]
    negatives = [[1, 0.5, -2, 9], [1, 0.6, -2, 9]]
    assert best_projection_size([1, 1, 1, 5], positives, negatives, criterion) == 3


def test_judgements_of_one_kind_keep_every_factor():
    assert best_projection_size([1, 1, 1], [[1, 1, -1]], []) == 3


@pytest.mark.parametrize("seed", range(5))
def test_mean_precision_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    scores, relevant = rng.normal(size=(4, 50)), rng.random((4, 50)) < 0.3
    expected = average_precision_score(relevant.T, scores.T, average=None)
    np.testing.assert_allclose(mean_precision(scores, relevant), expected)


def test_mean_precision_gives_nothing_for_ties_or_for_places_past_its_depth():
    assert mean_precision([0, 0, 0, 0], [1, 0, 0, 0]) == 1 / 4
    assert mean_precision([4, 3, 2, 1], [0, 1, 0, 1], depth=3) == 1 / 4


def test_a_size_of_zero_and_an_unknown_criterion_are_refused():
    with pytest.raises(UsageError, match="keeps no factor"):
        cosines([1], [[1]], 0)
    with pytest.raises(UsageError, match="'luck'"):
        best_projection_size([1], [], [], "luck")
