"""Splitting and sampling labelled bags, fairly to rare tags."""

import numpy as np
from numpy.typing import ArrayLike

from shotseek.errors import UsageError
from shotseek.learn.bags import Floats, Indices

FOLDS = 5


def deal_folds(labels: Floats, groups: ArrayLike | None, rng: np.random.Generator) -> Indices:
    """Each bag's fold. Groups stay whole, and folds get like shares of each tag and of the bags.

    There are fewer folds than `FOLDS` where there are fewer groups. One group counts as none.
    """
    codes = _group_codes(groups, len(labels))
    kinds = np.column_stack([labels == 1, np.ones(len(labels))])
    shares = np.zeros((codes.max() + 1, kinds.shape[1]))
    np.add.at(shares, codes, kinds / np.maximum(kinds.sum(axis=0), 1))
    shuffled = rng.permutation(len(shares))
    dealt, folds = np.zeros((FOLDS, kinds.shape[1])), np.empty(len(shares), np.intp)
    for group in shuffled[np.argsort(-shares[shuffled].max(axis=1), kind="stable")]:
        folds[group] = (dealt @ shares[group]).argmin()
        dealt[folds[group]] += shares[group]
    return folds[codes]


def _group_codes(groups: ArrayLike | None, bags: int) -> Indices:
    if groups is None:
        return np.arange(bags)
    names = np.asarray(groups)
    if names.shape != (bags,):
        raise UsageError(
            f"There are {bags} bags, but groups has shape {names.shape}. Give one each."
        )
    codes = np.unique(names.astype(str), return_inverse=True)[1]
    return codes if codes.any() else np.arange(bags)


def covering_order(labels: Floats, rng: np.random.Generator) -> Indices:
    """The bags, shuffled so that any first few cover every tag.

    Tags take turns. Bags with no tag take as many turns as a quarter of the tags, or as one.
    """
    order = rng.permutation(len(labels))
    positive = labels[order] == 1
    turns = np.where(positive, np.cumsum(positive, axis=0), np.inf).min(axis=1)
    untagged = ~positive.any(axis=1)
    turns[untagged] = np.arange(1, untagged.sum() + 1) / max(labels.shape[1] / 4, 1)
    return order[np.argsort(turns, kind="stable")]
