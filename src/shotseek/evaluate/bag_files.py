"""Bags of vectors, in the formats that people exchange them in."""

import csv
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from shotseek.errors import ShotseekError
from shotseek.evaluate.arff import read_arff
from shotseek.learn.bags import Bags, Floats, Indices, as_bags
from shotseek.learn.labels import as_labels

# What NumPy, SciPy and the csv module raise for a file that is not what its name says.
_MALFORMED = (ValueError, TypeError, IndexError, EOFError, NotImplementedError)
_DAMAGED = (BadZipFile, zlib.error, MatReadError, csv.Error)


@dataclass(frozen=True)
class BagSet:
    """`labels` is (bags, classes), and has one column for a yes-or-no question.

    `instance_labels` is each instance's class, or -1. `folds` is each bag's published fold.
    """

    bags: Bags
    labels: Floats
    classes: list[str]
    instance_labels: Indices | None = None
    folds: Indices | None = None


def read_bags(path: Path) -> BagSet:
    if path.suffix.lower() not in _FORMATS:
        raise ShotseekError(f"{path} is not a file of bags. Give one of {', '.join(_FORMATS)}.")
    read, layout = _FORMATS[path.suffix.lower()]
    try:
        return read(path)
    except (OSError, KeyError, *_MALFORMED, *_DAMAGED) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        reason = getattr(error, "strerror", None) or reason.rstrip(".")
        raise ShotseekError(f"{path} cannot be read: {reason}. Expected {layout}.") from error


def _npz(path: Path) -> BagSet:
    with path.open("rb") as file:
        arrays = dict(np.load(file, allow_pickle=False))
    bags, order = _grouped(arrays["X"], arrays["bag"])
    labels = arrays["Y"].reshape(len(arrays["Y"]), -1)
    found = _labelled(bags, {str(number): column for number, column in enumerate(labels.T)})
    owned, folds = arrays.get("instance_label"), arrays.get("fold")
    if owned is not None:
        owned = owned.reshape(len(order))[order].astype(np.intp)
    return BagSet(bags, found.labels, found.classes, owned, folds)


def _csv(path: Path) -> BagSet:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [(number, row) for number, row in enumerate(csv.reader(file), 1) if row]
    width, instances, kept = len(rows[0][1]) if rows else 0, [], []
    for number, row in rows:
        if len(row) != width or width < 3:
            raise ValueError(f"line {number} has {len(row)} values")
        try:
            instances.append(np.array(row[2:], np.float64))
            kept.append([cell.strip() for cell in row[:2]])
        except ValueError as error:
            is_header = number == rows[0][0]
            if not is_header:
                raise ValueError(f"line {number} has a feature that is not a number") from error
    if not kept:
        raise ValueError("it has no instances")
    labels, names = np.array(kept).T
    return _from_instance_rows(np.array(instances), names, labels)


def _matlab(path: Path) -> BagSet:
    with path.open("rb") as file:
        variables = loadmat(file, spmatrix=False)
    features, names, labels = (
        value.toarray() if sparse.issparse(value := variables[name]) else value
        for name in ("features", "bag_ids", "labels")
    )
    return _from_instance_rows(features, names.ravel(), labels.ravel())


def _arff(path: Path) -> BagSet:
    relation = read_arff(path)
    return _labelled(as_bags(relation.bags), relation.labels)


def _from_instance_rows(instances: Floats, names: NDArray[Any], labels: NDArray[Any]) -> BagSet:
    """A bag takes its instances' greatest label, so one positive instance makes it positive."""
    if len(labels) != len(instances):
        raise ValueError(f"it has {len(labels)} labels for {len(instances)} instances")
    bags, order = _grouped(instances, names)
    values, codes = np.unique(labels[order], return_inverse=True)
    return _labelled(bags, {"class": values[np.maximum.reduceat(codes, bags.offsets[:-1])]})


def _grouped(instances: Floats, names: NDArray[Any]) -> tuple[Bags, Indices]:
    """The bags in the order of their names, and the instances' new order."""
    if instances.ndim != 2 or names.shape != (len(instances),):
        raise ValueError(f"its {names.shape} bag names do not fit its {instances.shape} features")
    # Numbers in a text file should sort as numbers: "10" after "9".
    if names.dtype.kind == "U" and np.char.isdecimal(names).all():
        names = np.char.zfill(names, int(np.char.str_len(names).max()))
    _, codes, sizes = np.unique(names, return_inverse=True, return_counts=True)
    order = np.argsort(codes, kind="stable")
    return as_bags(Bags.of_sizes(instances[order], sizes)), order


def _labelled(bags: Bags, columns: Mapping[str, Sequence[str] | NDArray[Any]]) -> BagSet:
    """Several columns are each 0 or 1 (or -1 and 1). One column may name any classes."""
    values = np.column_stack(list(columns.values()))
    if values.dtype.kind == "U" and np.isin(values, ["?", ""]).any():
        raise ValueError("a bag's label is missing")
    if len(columns) > 1:
        matrix = as_labels(np.maximum(values.astype(np.float32), 0), len(bags)).matrix
        return BagSet(bags, matrix, list(columns))
    labels = as_labels(values[:, 0], len(bags))
    kept = slice(1, None) if len(labels.classes) == 2 else slice(None)
    return BagSet(bags, labels.matrix[:, kept], [str(name) for name in labels.classes[kept]])


_FORMATS = {
    ".npz": (_npz, "arrays X (instances, features), bag (instances) and Y (bags, classes)"),
    ".csv": (_csv, "a line for each instance: its label, its bag, then its features"),
    ".mat": (_matlab, "MATLAB 5 to 7 variables features, bag_ids and labels"),
    ".arff": (_arff, "a relational attribute of numbers, followed by the labels"),
}
