"""Binary, multi-class and multi-label answers, as one matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shotseek.errors import UsageError
from shotseek.learn.bags import Floats


@dataclass(frozen=True)
class Labels:
    """`matrix` is (bags, classes): 1 for yes, 0 for no and NaN for unknown."""

    matrix: Floats
    classes: NDArray[Any]
    multilabel: bool


def as_labels(labels: ArrayLike, bags: int, *, unknowns: bool = False) -> Labels:
    """Checked labels, from one label for each bag or from a 0/1 matrix."""
    try:
        given = np.asarray(labels)
    except ValueError as error:
        raise UsageError("The label rows differ in length. Pass a 0/1 matrix.") from error
    if given.ndim not in (1, 2) or len(given) != bags or not given.size:
        raise UsageError(
            f"There are {bags} bags, but the labels have shape {given.shape}. "
            "Pass one label for each bag, or a 0/1 matrix with a row for each."
        )
    checked = _from_column(given) if given.ndim == 1 else _from_matrix(given, unknowns)
    for name, column in zip(checked.classes, checked.matrix.T, strict=True):
        if (column == 1).all():
            raise UsageError(f"Class {name} has no negative bags. Add some that lack it.")
    if not (checked.matrix == 1).any():
        raise UsageError("No bag has a label. Mark at least one positive bag.")
    return checked


def _from_column(given: NDArray[Any]) -> Labels:
    if any(label is None or label != label for label in given.tolist()):
        raise UsageError("A bag's label is NaN or None. Label that bag or drop it.")
    if given.dtype.kind == "f" and (given != given.round()).any():
        raise UsageError("The labels are fractions. Pass class names or whole numbers.")
    try:
        classes, codes = np.unique(given, return_inverse=True)
    except TypeError as error:
        raise UsageError("The labels mix types. Make them all text or all numbers.") from error
    return Labels((codes[:, None] == np.arange(len(classes))).astype(np.float32), classes, False)


def _from_matrix(given: NDArray[Any], unknowns: bool) -> Labels:
    allowed = "0, 1 and NaN for unknown" if unknowns else "0 and 1, and no NaN"
    problem = UsageError(f"A label matrix may hold only {allowed}. Recode the other values.")
    try:
        matrix = given.astype(np.float32)
    except (TypeError, ValueError) as error:
        raise problem from error
    if not ((matrix == 0) | (matrix == 1) | (np.isnan(matrix) & unknowns)).all():
        raise problem
    return Labels(matrix, np.arange(matrix.shape[1]), True)
