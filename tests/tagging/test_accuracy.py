import numpy as np
import pytest
from sklearn.metrics import average_precision_score, precision_score, recall_score

from shotseek.tagging.accuracy import HeldOut


def test_figures_agree_with_scikit_learn_even_with_ties():
    chance = np.random.default_rng(0)
    for _ in range(20):
        truth = chance.permutation(40) < chance.integers(3, 37)
        scores = np.round((chance.random(40) + truth / 2) / 1.5, 1)
        ours = HeldOut(scores, truth).accuracy(0.5)
        assert ours.average_precision == pytest.approx(average_precision_score(truth, scores))
        assert ours.precision == pytest.approx(precision_score(truth, scores >= 0.5))
        assert ours.recall == pytest.approx(recall_score(truth, scores >= 0.5))
