"""What holds for every bag classifier."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score

from planted import plant
from shotseek import learn
from shotseek.errors import UsageError

SEARCHES = [
    (learn.ClassToBag(), {"alpha": [0.01, 1]}),
    (learn.BagClassifier(), {"random_state": [0, 1]}),
    (learn.FrameSVM([0.03], [1]), {"costs": [[1], [1, 10]]}),
    (learn.TransductiveSVM([0.03], [1]), {"costs": [[1], [3]]}),
    (learn.SmlStandIn(), {"dimensions": [2, 4]}),
    (learn.MiGraph([1], [10]), {"gammas": [[1], [1, 2]]}),
    (learn.MimlSvmPlus([1], [10]), {"gammas": [[1], [2]]}),
    (learn.MeanFrameLogistic([100]), {"costs": [[10], [100]]}),
]
NAMES = [type(estimator).__name__ for estimator, _ in SEARCHES]


@pytest.fixture(params=[estimator for estimator, _ in SEARCHES], ids=NAMES)
def estimator(request):
    return clone(request.param)


def single_label(bags, classes, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(bags) % classes
    return [rng.standard_normal((3, 8)) + 5 * np.eye(8)[label] for label in labels], labels


def test_several_labels_are_learned_and_survive_pickling(estimator):
    train, test = plant(90, tags=4), plant(40, tags=4, seed=1)
    scores = estimator.fit(train.bags, train.labels).decision_function(test.bags)
    assert roc_auc_score(test.labels, scores) > 0.8
    assert np.array_equal(pickle.loads(pickle.dumps(estimator)).predict(test.bags), scores > 0)


def test_named_classes_come_back_by_name(estimator):
    names = np.array(["owl", "deer", "fox"])
    bags, labels = single_label(45, 3)
    estimator.fit(bags[:30], names[labels[:30]])
    assert estimator.score(bags[30:], names[labels[30:]]) > 0.9


def test_cross_validation_can_rank_two_classes(estimator):
    assert cross_val_score(estimator, *single_label(24, 2), cv=2, scoring="roc_auc").mean() > 0.9


@pytest.mark.parametrize(("method", "grid"), SEARCHES, ids=NAMES)
def test_grid_search_works(method, grid):
    assert GridSearchCV(method, grid, cv=2).fit(*single_label(24, 2)).best_score_ > 0.85


def test_a_class_with_no_bags_is_never_predicted(estimator):
    data = plant(20)
    labels = np.column_stack([data.labels, np.zeros(20)])
    assert not estimator.fit(data.bags, labels).predict(data.bags)[:, -1].any()


@pytest.mark.parametrize("bags", [[[[0.0]], [[1.0]]], [np.ones((2, 3))] * 4], ids=["two", "same"])
def test_degenerate_bags_give_finite_scores(estimator, bags):
    estimator.fit(bags, np.arange(len(bags)) % 2)
    assert np.isfinite(estimator.decision_function(bags)).all()


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([1, 1, 1], "Class 1 has no negative bags"),
        ([[0, 1], [1, 1], [0, 1]], "Class 1 has no negative bags"),
        ([[0], [0], [0]], "No bag has a label"),
        ([0, 1], "3 bags"),
        ([0, 1, np.nan], "NaN"),
        ([0.5, 0.25, 1], "fractions"),
        ([[0, 2], [1, 0], [0, 1]], "only 0"),
    ],
)
def test_bad_labels_are_explained(estimator, labels, message):
    with pytest.raises(UsageError, match=message):
        estimator.fit(plant(3).bags, labels)


def test_unseen_bags_are_checked(estimator):
    with pytest.raises(NotFittedError):
        estimator.predict([np.ones((2, 8))])
    estimator.fit(*single_label(10, 2))
    with pytest.raises(UsageError, match="learned from 8"):
        estimator.predict([np.ones((2, 3))])
