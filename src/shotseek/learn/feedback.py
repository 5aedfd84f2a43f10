"""Rocchio's relevance feedback (Souvannavong et al. 2004, section 4.3)."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shotseek.errors import UsageError

Setting = Literal["mean", "sum", "positive"]


def rocchio(
    query: ArrayLike, positives: ArrayLike, negatives: ArrayLike, setting: Setting = "mean"
) -> NDArray[np.float32]:
    """The optimal query `aQ + b ΣP − c ΣN` (eq. 5). Either set of rows may be empty.

    `a` is 1. "mean" has b = 1/|P| and c = 1/|N|, "sum" has b = c = 1, and "positive" has
    b = 1 and c = 0.
    """
    if setting not in get_args(Setting):
        raise UsageError(f"Unknown Rocchio setting {setting!r}. Use one of {get_args(Setting)}.")
    start = np.asarray(query, np.float32)
    wanted, unwanted = judged_rows(positives, len(start)), judged_rows(negatives, len(start))
    b, c = {
        "mean": (1 / max(len(wanted), 1), 1 / max(len(unwanted), 1)),
        "sum": (1.0, 1.0),
        "positive": (1.0, 0.0),
    }[setting]
    return np.asarray(start + b * wanted.sum(axis=0) - c * unwanted.sum(axis=0), np.float32)


def judged_rows(vectors: ArrayLike, width: int) -> NDArray[np.float32]:
    """`vectors` as a matrix of `width` columns, even when there are none."""
    rows = np.asarray(vectors, np.float32)
    if rows.size and rows.shape[-1] != width:
        raise UsageError(
            f"The judged vectors have {rows.shape[-1]} values and the query has {width}. "
            "Take them all from one space."
        )
    return rows.reshape(-1, width)
