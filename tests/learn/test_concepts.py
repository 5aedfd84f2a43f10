import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV

from shotseek.errors import UsageError
from shotseek.learn.concepts import NeighbourConcepts

# Their cosines with (1, 0) are 1, 0.8, 0.6 and 0.
SHOTS = [[2, 0], [4, 3], [3, 4], [0, 1]]
CONCEPTS = [[1, 0], [0, 1], [1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("variant", "expected"),
    [("sum", [1.6, 0.8]), ("normalised", [2 / 3, 1 / 3]), ("signed", [0.8, -0.8])],
)
def test_each_variant_gives_the_scores_worked_by_hand(variant, expected):
    model = NeighbourConcepts(3, variant=variant).fit(SHOTS, CONCEPTS)
    np.testing.assert_allclose(model.decision_function([[1, 0]]), [expected], atol=1e-6)
    assert model.predict([[1, 0]]).tolist() == [[1, 0]]


def test_channels_are_compared_apart_and_then_weighted():
    model = NeighbourConcepts(channel_sizes=(2, 2), weights=(1, 3))
    model.fit([[9, 0, 0, 1], [0, 1, 2, 0]], ["first", "second"])
    np.testing.assert_allclose(model.class_scores([[1, 0, 1, 0]]), [[1, 3]])
    assert model.predict([[1, 0, 1, 0]]).tolist() == ["second"]


def two_concepts_in_two_channels(count=400):
    rng = np.random.default_rng(0)
    concepts = rng.integers(0, 2, (count, 2))
    shots = rng.normal(size=(count, 40))
    shots[:, [0, 20]] += 2 * concepts - 1
    return shots, concepts


def test_each_concept_learns_to_favour_the_channel_that_shows_it():
    model = NeighbourConcepts(channel_sizes=(20, 20), weights="learn")
    assert model.fit(*two_concepts_in_two_channels()).weights_.argmax(axis=1).tolist() == [0, 1]


def test_groups_keep_a_channel_that_only_recognises_the_source_from_winning():
    shots, concepts = two_concepts_in_two_channels(150)
    groups = np.repeat(np.arange(150), 6)
    shots, labels = shots[groups], concepts[groups, :1]
    shots[:, :20] += np.random.default_rng(1).normal(size=(900, 20))
    model = NeighbourConcepts(5, channel_sizes=(20, 20), weights="learn")
    assert model.fit(shots, labels).weights_.argmax() == 1 or (model.weights_ == 1).all()
    assert model.fit(shots, labels, groups).weights_.argmax() == 0
    assert model.weights_[0, 0] > 1


def test_it_works_in_a_grid_search():
    shots, concepts = two_concepts_in_two_channels()
    search = GridSearchCV(NeighbourConcepts(), {"neighbours": [1, 20]}, scoring="roc_auc", cv=3)
    assert search.fit(shots, concepts[:, 0]).best_params_ == {"neighbours": 20}


@pytest.mark.parametrize(
    "settings",
    [
        {"neighbours": 0},
        {"variant": "x"},
        {"channel_sizes": (1, 2)},
        {"weights": (1, 2)},
        {"weights": "x"},
    ],
)
def test_unusable_settings_are_refused(settings):
    with pytest.raises(UsageError, match="Give"):
        NeighbourConcepts(**settings).fit(SHOTS, CONCEPTS)
