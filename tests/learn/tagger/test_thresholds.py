import numpy as np
import pytest
from sklearn.metrics import f1_score

from shotseek.learn.tagger.thresholds import best_f1_threshold, recall_threshold


def test_no_other_threshold_gives_calibrated_probabilities_a_better_f1():
    rng = np.random.default_rng(0)
    probabilities = rng.beta(0.4, 2, 50_000)
    labels = rng.random(50_000) < probabilities
    best = max(f1_score(labels, probabilities >= cut) for cut in np.linspace(0.1, 0.6, 11))
    assert f1_score(labels, probabilities >= best_f1_threshold(probabilities)) > best - 0.003


@pytest.mark.parametrize("examples", [5, 19, 200])
def test_recall_holds_on_average_however_few_the_examples(examples):
    draws = np.random.default_rng(0).random((2000, examples))
    missed = np.mean([recall_threshold(positives, 0.95) for positives in draws])
    assert 0.04 < missed < 0.065
