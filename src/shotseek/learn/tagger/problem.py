"""What every read-out learns from: the labels, the inner folds and the reference bags."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from shotseek.arrays import Mask
from shotseek.learn.bags import Bags, Floats, Indices
from shotseek.learn.folds import covering_order, deal_folds

LANDMARKS = 1024
# Every read-out of a large bag is taken against this many of its instances at least.
FEWEST_PER_BAG = 8


@dataclass(frozen=True)
class Problem:
    """`labels` is (bags, tags) with NaN for unknown. `folds` holds each bag's inner fold.

    `priority` orders the bags so that any first few of them cover every tag. `presumed` says that
    for most tags no bag is known to be a negative.
    """

    labels: Floats
    folds: Indices
    priority: Indices
    presumed: bool = False

    @cached_property
    def held(self) -> list[Mask]:
        return [self.folds == fold for fold in np.unique(self.folds)]

    def rounds(self) -> Iterator[tuple[Mask, Mask]]:
        """The bags to learn from and those held out, in each fold. The last round holds none."""
        for held in [*self.held, np.zeros(len(self.folds), bool)]:
            yield ~held, held

    def landmarks(self, bags: Bags) -> tuple[Indices, Indices, Indices]:
        """The reference bags, the rows that stand for them, and how many each one has."""
        caps = np.arange(FEWEST_PER_BAG, LANDMARKS + 1)
        totals = np.minimum(bags.sizes[self.priority[:LANDMARKS], None], caps).sum(axis=0)
        cap = caps[max(int((totals <= LANDMARKS).sum()) - 1, 0)]
        counts = np.minimum(bags.sizes[self.priority], cap)
        counts = counts[np.cumsum(counts) <= LANDMARKS]
        chosen = self.priority[: len(counts)]
        return chosen, bags.spaced_rows(chosen, counts), counts


def pose(labels: Floats, groups: ArrayLike | None, rng: np.random.Generator) -> Problem:
    return Problem(labels, deal_folds(labels, groups, rng), covering_order(labels, rng))
