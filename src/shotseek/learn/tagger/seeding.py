"""P-C2B relevance against the reference bags, which every instance label starts from."""

import numpy as np

from shotseek.arrays import Mask
from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.learn.relevance import learn_relevance

# For mean distances in units of the mean distance to other classes, so at any scale and size.
ALPHA = 0.2


def relevance_in_round(
    distances: Floats, reference: Indices, bags: Bags, labels: Floats, learning: Mask
) -> Floats:
    """Shape (instances, tags): eq. 5's weights in each learning bag with the tag, else 0.

    `distances` is (instances, reference bags). Unlike the paper, this averages over bags, and
    leaves an instance's own bag out.
    """
    usable = np.where(learning[reference, None], labels[reference], np.nan)
    members = np.hstack([usable == 1, usable == 0]).astype(np.float32)
    own = np.zeros((len(bags), members.shape[1]), np.float32)
    own[reference] = members
    counts = members.sum(axis=0) - own
    sums = distances @ members
    tags = labels.shape[1]
    relevance = np.zeros((len(distances), tags), np.float32)
    for tag in range(tags):
        tagged = learning & (labels[:, tag] == 1)
        if not tagged.any():
            continue
        rows, sides = bags.rows(tagged), [tag, tags + tag]
        means = sums[rows[:, None], sides] / np.maximum(counts[bags.owners[rows, None], sides], 1)
        means /= max(float(means[:, 1].mean()), 1e-6)
        inside = Bags.of_sizes(means, bags.sizes[tagged])
        even = 1 / inside.sizes[inside.owners]
        relevance[rows, tag] = learn_relevance(
            means[:, 0], means[:, 1], inside, ALPHA, even
        ).weights
    return relevance
