"""Fitted read-outs. Each scores every tag, and needs NumPy alone."""

from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags, Floats
from shotseek.learn.distances import squared_distances
from shotseek.learn.tagger.moments import evidence, neighbour_gaps
from shotseek.learn.tagger.views import View

NORM_SAMPLE = 32


def likeness(squares: Floats, gamma: float = 1.0) -> Floats:
    """The rational quadratic kernel of squared distances whose mean is 1.

    It is a mixture of Gaussian kernels of all widths, so it is forgiving of `gamma`.
    """
    kernel: Floats = squares * gamma
    kernel += 1
    kernel *= kernel
    return np.reciprocal(kernel, out=kernel)


def summary(kind: str, bags: Bags) -> Floats:
    """A bag's mean instance, or the least and greatest value of each feature."""
    if kind == "mean":
        return bags.mean(bags.instances)
    return np.hstack([bags.min(bags.instances), bags.max(bags.instances)])


def set_norms(bags: Bags, gamma: float) -> Floats:
    """Shape (bags, 1): the length of each bag's mean in the kernel's space."""
    counts = np.minimum(bags.sizes, NORM_SAMPLE)
    few = Bags.of_sizes(bags.instances[bags.spaced_rows(np.arange(len(bags)), counts)], counts)
    norms = np.empty((len(bags), 1), np.float32)
    for run, rows in few.by_size:
        members = few.instances[rows]
        products = members @ members.mT
        lengths = products.diagonal(axis1=1, axis2=2)
        squares = np.maximum(lengths[:, :, None] + lengths[:, None] - 2 * products, 0)
        norms[run, 0] = np.sqrt(likeness(squares, gamma).mean(axis=(1, 2)))
    return norms


@dataclass(frozen=True)
class Whole:
    """Kernel ridge regression on one summary of a whole bag.

    `set` is linear in the bag's kernel means. The others compare their summary with `anchors`.
    For `prototypes`, `mixing` takes the bag's distances from the landmarks to that summary.
    """

    kind: str
    coefficients: Floats
    offsets: Floats
    centre: Floats
    factor: Floats
    anchors: Floats
    mixing: Floats

    def __call__(self, bags: Bags, squares: Floats, kernel: Floats, gamma: float) -> Floats:
        if self.kind == "set":
            return bags.mean(kernel @ self.coefficients) / set_norms(bags, gamma) + self.offsets
        if self.kind == "prototypes":
            values = np.sqrt(bags.min(squares)) @ self.mixing
        else:
            values = summary(self.kind, bags)
        to_anchors = squared_distances((values - self.centre) * self.factor, self.anchors)
        return likeness(to_anchors) @ self.coefficients + self.offsets


@dataclass(frozen=True)
class Reader:
    """Every read-out of one view: one that scores instances, and some that score whole bags."""

    view: View
    landmarks: Floats
    gamma: float
    coefficients: Floats
    offsets: Floats
    wholes: tuple[Whole, ...]

    def __call__(self, bags: Bags) -> tuple[Floats, list[Floats]]:
        """The evidence of each instance, and a (bags, tags) array for each of `wholes`."""
        seen = bags.holding(self.view(bags.instances))
        squares = squared_distances(seen.instances, self.landmarks)
        kernel = likeness(squares, self.gamma)
        moments = evidence(kernel @ self.coefficients + self.offsets, neighbour_gaps(seen))
        return moments, [whole(seen, squares, kernel, self.gamma) for whole in self.wholes]


@dataclass(frozen=True)
class Names:
    """How well each instance matches each tag's name, on the scale of a 0/1 label."""

    view: View
    directions: Floats

    def __call__(self, bags: Bags) -> Floats:
        seen = bags.holding(self.view(bags.instances))
        return evidence(seen.instances @ self.directions, neighbour_gaps(seen))
