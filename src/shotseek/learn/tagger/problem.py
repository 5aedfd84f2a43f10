"""What every read-out learns from: the labels, the inner folds and the reference bags."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shotseek.learn.bags import Bags, Floats, Indices, Mask

FOLDS = 5
LANDMARKS = 1024
# Every read-out of a large bag is taken against this many of its instances at least.
FEWEST_PER_BAG = 8


@dataclass(frozen=True)
class Problem:
    """`labels` is (bags, tags) with NaN for unknown. `folds` holds each bag's inner fold.

    `priority` orders the bags so that any first few of them cover every tag.
    """

    labels: Floats
    folds: Indices
    priority: Indices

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
        rows = [
            bags.offsets[bag] + (2 * np.arange(count) + 1) * bags.sizes[bag] // (2 * count)
            for bag, count in zip(chosen, counts, strict=True)
        ]
        return chosen, np.concatenate(rows), counts


def pose(labels: Floats, groups: Indices, rng: np.random.Generator) -> Problem:
    return Problem(labels, _folds(labels, groups, rng), _priority(labels, rng))


def _folds(labels: Floats, groups: Indices, rng: np.random.Generator) -> Indices:
    """Whole groups, dealt so that the folds have like shares of each tag and of the bags."""
    kinds = np.column_stack([labels == 1, np.ones(len(labels))])
    shares = np.zeros((groups.max() + 1, kinds.shape[1]))
    np.add.at(shares, groups, kinds / np.maximum(kinds.sum(axis=0), 1))
    shuffled = rng.permutation(len(shares))
    dealt, folds = np.zeros((FOLDS, kinds.shape[1])), np.empty(len(shares), np.intp)
    for group in shuffled[np.argsort(-shares[shuffled].max(axis=1), kind="stable")]:
        folds[group] = (dealt @ shares[group]).argmin()
        dealt[folds[group]] += shares[group]
    return folds[groups]


def _priority(labels: Floats, rng: np.random.Generator) -> Indices:
    """Each tag's bags take turns, and bags with no tag take as many turns as a quarter of them."""
    order = rng.permutation(len(labels))
    positive = labels[order] == 1
    turns = np.where(positive, np.cumsum(positive, axis=0), np.inf).min(axis=1)
    untagged = ~positive.any(axis=1)
    turns[untagged] = np.arange(1, untagged.sum() + 1) / max(labels.shape[1] / 4, 1)
    return order[np.argsort(turns, kind="stable")]
