"""Similarity at a projection size chosen at query time (Souvannavong et al. 2004, 3.1 and 4.3)."""

from collections.abc import Mapping
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shotseek.arrays import TINY, unit
from shotseek.errors import UsageError
from shotseek.learn.feedback import judged_rows

Criterion = Literal["rocchio", "precision"]


def cosines(
    queries: ArrayLike, documents: ArrayLike, size: int | None = None
) -> NDArray[np.float32]:
    """Cosines over the first `size` factors, of shape (documents,) or (queries, documents)."""
    if size is not None and size < 1:
        raise UsageError(f"A projection size of {size} keeps no factor. Use 1 or more.")
    return unit(np.asarray(queries)[..., :size]) @ unit(np.asarray(documents)[:, :size]).T


def similarity(
    queries: Mapping[str, ArrayLike],
    documents: Mapping[str, ArrayLike],
    weights: Mapping[str, float] | None = None,
    sizes: Mapping[str, int] | None = None,
) -> NDArray[np.float32]:
    """The weighted sum of cosines over the channels of `queries` (eq. 4).

    A channel has weight 1 and all its factors unless `weights` or `sizes` name it.
    """
    weights, sizes = weights or {}, sizes or {}
    parts = [
        weights.get(name, 1.0) * cosines(query, documents[name], sizes.get(name))
        for name, query in queries.items()
    ]
    return np.asarray(sum(parts), np.float32)


def incremental_cosines(query: ArrayLike, documents: ArrayLike) -> NDArray[np.float32]:
    """The cosine at every projection size, from running sums. Column k is for size k + 1."""
    u, v = np.asarray(query, np.float32), np.asarray(documents, np.float32)
    lengths = np.sqrt(np.cumsum(u * u)) * np.sqrt(np.cumsum(v * v, axis=1))
    return np.asarray(np.cumsum(u * v, axis=1) / np.maximum(lengths, TINY))


def best_projection_size(
    query: ArrayLike,
    positives: ArrayLike,
    negatives: ArrayLike,
    criterion: Criterion = "rocchio",
    smallest: int = 2,
) -> int:
    """The projection size that best separates the judged documents.

    "precision" maximises their mean precision. "rocchio" maximises the mean similarity to the
    positives less that to the negatives, after min-max normalisation at each size. Ties go to
    the larger size, so judgements of one kind alone, which separate nothing, keep every factor.
    """
    if criterion not in get_args(Criterion):
        raise UsageError(f"Unknown criterion {criterion!r}. Use one of {get_args(Criterion)}.")
    factors = len(np.asarray(query))
    wanted, unwanted = judged_rows(positives, factors), judged_rows(negatives, factors)
    if not len(wanted) or not len(unwanted) or smallest >= factors:
        return factors
    scores = incremental_cosines(query, np.vstack([wanted, unwanted]))[:, max(smallest, 1) - 1 :]
    if criterion == "rocchio":
        scores = (scores - scores.min(axis=0)) / np.maximum(np.ptp(scores, axis=0), TINY)
        quality = scores[: len(wanted)].mean(axis=0) - scores[len(wanted) :].mean(axis=0)
    else:
        relevant = np.arange(len(scores)) < len(wanted)
        quality = mean_precision(scores.T, relevant)
    return factors - int(np.argmax(quality[::-1]))


def mean_precision(
    scores: ArrayLike, relevant: ArrayLike, depth: int | None = None
) -> NDArray[np.float64]:
    """Average precision of each ranking along the last axis, over its first `depth` places.

    A tie ranks the relevant document last. As in TRECVID, the divisor is the number of relevant
    documents, or `depth` where that is smaller.
    """
    values, truth = np.broadcast_arrays(np.asarray(scores), np.asarray(relevant, bool))
    order = np.lexsort((truth, -values), axis=-1)[..., :depth]
    found = np.take_along_axis(truth, order, axis=-1)
    precision = np.cumsum(found, axis=-1) / np.arange(1, found.shape[-1] + 1)
    possible = np.clip(truth.sum(axis=-1), 1, found.shape[-1])
    return np.asarray((precision * found).sum(axis=-1) / possible)
