"""Bags of vectors, packed into one array."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shotseek.arrays import Mask
from shotseek.errors import UsageError

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]

# Squared distances between larger values would overflow single precision.
LARGEST_VALUE = 1e15


@dataclass(frozen=True)
class Bags:
    """Bag `i` is `instances[offsets[i]:offsets[i + 1]]`. No bag is empty."""

    instances: Floats
    offsets: Indices

    @classmethod
    def of_sizes(cls, instances: Floats, sizes: ArrayLike) -> Self:
        return cls(instances, np.concatenate([[0], np.cumsum(sizes)]).astype(np.intp))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def sizes(self) -> Indices:
        return np.diff(self.offsets)

    @cached_property
    def owners(self) -> Indices:
        """The bag of each instance."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def by_size(self) -> list[tuple[Indices, Indices]]:
        """For each size that occurs, its bags and their rows, shaped (bags, size)."""
        order = np.argsort(self.sizes, kind="stable")
        runs = np.split(order, np.flatnonzero(np.diff(self.sizes[order])) + 1)
        return [(run, self.offsets[run, None] + np.arange(self.sizes[run[0]])) for run in runs]

    def rows(self, chosen: Indices | Mask) -> Indices:
        """The rows of the chosen bags, bag after bag."""
        sizes = self.sizes[chosen]
        shifts = self.offsets[:-1][chosen] - (np.cumsum(sizes) - sizes)
        rows: Indices = np.repeat(shifts, sizes) + np.arange(sizes.sum())
        return rows

    def spaced_rows(self, chosen: Indices, counts: Indices) -> Indices:
        """That many evenly spaced rows of each chosen bag."""
        places = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        bags, counts = np.repeat(chosen, counts), np.repeat(counts, counts)
        rows: Indices = self.offsets[bags] + (2 * places + 1) * self.sizes[bags] // (2 * counts)
        return rows

    def take(self, chosen: Indices | Mask) -> Self:
        return self.of_sizes(self.instances[self.rows(chosen)], self.sizes[chosen])

    def holding(self, instances: Floats) -> Self:
        """The same bags, with another description of each instance."""
        return type(self)(instances, self.offsets)

    def runs(self, longest: int) -> Self:
        """The same instances, with each bag cut into runs of at most `longest`."""
        places = np.arange(len(self.owners)) - self.offsets[self.owners]
        starts = np.flatnonzero(places % longest == 0)
        return type(self)(self.instances, np.append(starts, len(places)))

    def chunks(self, rows: int) -> Iterator[Self]:
        """Runs of whole bags with at most `rows` instances, or one bag where it has more."""
        first = 0
        while first < len(self):
            fits = int(np.searchsorted(self.offsets, self.offsets[first] + rows, "right")) - 1
            last = max(fits, first + 1)
            offsets = self.offsets[first : last + 1]
            yield type(self)(self.instances[offsets[0] : offsets[-1]], offsets - offsets[0])
            first = last

    def split(self, values: Floats) -> list[Floats]:
        return np.split(values, self.offsets[1:-1])

    def reduce(self, operation: np.ufunc, values: Floats) -> Floats:
        """Each bag's rows of `values`, combined into one."""
        # `ufunc.reduceat` strides down each column, which is several times slower on wide arrays.
        result = np.empty((len(self), *values.shape[1:]), values.dtype)
        for run, rows in self.by_size:
            result[run] = operation.reduce(values[rows], axis=1)
        return result

    def max(self, values: Floats) -> Floats:
        return self.reduce(np.maximum, values)

    def min(self, values: Floats) -> Floats:
        return self.reduce(np.minimum, values)

    def sum(self, values: Floats) -> Floats:
        return self.reduce(np.add, values)

    def mean(self, values: Floats) -> Floats:
        return (self.sum(values).T / self.sizes.astype(values.dtype)).T


BagsLike = Bags | Iterable[ArrayLike]


def as_bags(bags: BagsLike, features: int | None = None) -> Bags:
    """Checked bags, in double precision only if given so. `features` is the width required."""
    packed = bags if isinstance(bags, Bags) else _pack(bags)
    if not len(packed):
        raise UsageError("There are no bags. Pass a list of (instances, features) arrays.")
    if not packed.sizes.all():
        raise UsageError(f"Bag {packed.sizes.argmin()} is empty. Give it an instance or drop it.")
    width = packed.instances.shape[1]
    if features not in (None, width):
        raise UsageError(f"The bags have {width} features, but the model learned from {features}.")
    instances = _floats(packed.instances)
    usable = (instances.max(axis=1) <= LARGEST_VALUE) & (instances.min(axis=1) >= -LARGEST_VALUE)
    if not usable.all():
        raise UsageError(
            f"Bag {packed.owners[usable.argmin()]} holds NaN, infinity or a value beyond "
            f"{LARGEST_VALUE:g}. Fill in or rescale those values."
        )
    return packed.holding(instances)


def _floats(values: NDArray[Any]) -> Floats:
    return values.astype(np.float32 if values.itemsize <= 4 else np.float64, copy=False)


def _pack(bags: Iterable[ArrayLike]) -> Bags:
    if not isinstance(bags, Iterable):
        raise UsageError("Bags must be a list of (instances, features) arrays.")
    arrays: list[Floats] = []
    for number, bag in enumerate(bags):
        try:
            array = _floats(np.asarray(bag))
        except (TypeError, ValueError) as error:
            raise UsageError(f"Bag {number} is not a dense array of numbers: {error}") from error
        if not array.size:
            raise UsageError(f"Bag {number} is empty. Give it an instance or drop it.")
        if array.ndim != 2:
            raise UsageError(
                f"Bag {number} has shape {array.shape}. Make each bag (instances, features)."
            )
        if arrays and array.shape[1] != arrays[0].shape[1]:
            raise UsageError(
                f"Bag {number} has {array.shape[1]} features, but bag 0 has "
                f"{arrays[0].shape[1]}. Describe every instance in the same way."
            )
        arrays.append(array)
    instances = np.concatenate(arrays) if arrays else np.empty((0, 0), np.float32)
    return Bags.of_sizes(instances, [len(array) for array in arrays])
