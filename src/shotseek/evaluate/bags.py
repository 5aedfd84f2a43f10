"""The frame relevance paper's experiment, on any bags of vectors."""

from collections.abc import Iterator, Sequence

import numpy as np

from shotseek.evaluate.bag_files import BagSet
from shotseek.evaluate.comparison import LABELLED_SHARES, Experiment, Row, compare, partial_labels
from shotseek.learn.folds import deal_folds


def evaluate_bags(
    data: BagSet, methods: Sequence[str], *, standardise: bool = True, seed: int = 0
) -> Iterator[Row]:
    """Table 1. Where instances have labels, bags take theirs from 80% and then 50% of them.

    `standardise` gives each feature unit deviation, except for the method that chooses for itself.
    """
    rng = np.random.default_rng(seed)
    folds = deal_folds(data.labels, None, rng)
    conditions = {1.0: data.labels}
    if data.instance_labels is not None:
        marks = data.instance_labels[:, None] == np.arange(data.labels.shape[1])
        frames = data.bags.holding(marks.astype(np.float32))
        conditions = {share: partial_labels(frames, share, rng) for share in LABELLED_SHARES}
    features = "standardised" if standardise else "as given"
    for share, given in conditions.items():
        experiment = Experiment(
            features, share, data.bags, given, data.labels, folds, standardise=standardise
        )
        yield from compare(experiment, methods)
