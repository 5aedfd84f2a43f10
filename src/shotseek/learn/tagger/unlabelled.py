"""Tags that have only positive examples."""

import numpy as np

from shotseek.arrays import Mask
from shotseek.learn.bags import Floats


def lacking_negatives(labels: Floats) -> Mask:
    lacking: Mask = ~(labels == 0).any(axis=0)
    return lacking


def with_hidden_positives(labels: Floats, scores: Floats) -> Floats:
    """Labels for calibration: where a tag has no negatives, its unknown bags get a yes or a no.

    Taking all of them for negatives would make every probability far too low. The top scores
    are nearly all positives, so the share of the known positives that reach them tells how many
    positives there are among the unknown bags (Scott 2015). So many of the best get a yes.
    """
    filled = labels.copy()
    for tag in np.flatnonzero(lacking_negatives(labels)):
        unknown = np.flatnonzero(np.isnan(labels[:, tag]))
        known = np.sort(scores[labels[:, tag] == 1, tag])[::-1]
        ranked = unknown[np.argsort(-scores[unknown, tag])]
        filled[unknown, tag] = 0
        if known.size:
            above = np.searchsorted(-scores[ranked, tag], -known)
            estimates = above * (len(known) + 1) / np.arange(1, len(known) + 1)
            hidden = min(int(np.median(estimates)), len(unknown) // 2)
            filled[ranked[:hidden], tag] = 1
    return filled
