import numpy as np
import pytest

from shotseek.learn.folds import covering_order, deal_folds


@pytest.mark.parametrize("seed", range(5))
def test_a_group_lies_in_one_fold(seed):
    rng = np.random.default_rng(seed)
    groups = rng.integers(0, 17, 200)
    folds = deal_folds(rng.random((200, 4)) < 0.2, groups, rng)
    assert len(set(zip(groups, folds, strict=True))) == 17
    assert len(set(folds)) == 5


def test_five_examples_go_to_five_folds():
    labels = (np.arange(100) < 5)[:, None]
    folds = deal_folds(labels, None, np.random.default_rng(0))
    assert sorted(folds[:5]) == [0, 1, 2, 3, 4]
    assert np.bincount(folds).tolist() == [20] * 5


def test_the_first_few_bags_cover_the_rare_tag_too():
    labels = np.zeros((1000, 2))
    labels[:600, 0] = labels[[700, 800], 1] = 1
    assert {700, 800} <= set(covering_order(labels, np.random.default_rng(0))[:6])
