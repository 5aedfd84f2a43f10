"""Fitted read-outs. Each scores every tag, and needs NumPy alone."""

from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags, Floats
from shotseek.learn.distances import squared_distances, unit_rows
from shotseek.learn.tagger.moments import evidence, neighbour_links
from shotseek.learn.tagger.views import View


def likeness(squares: Floats) -> Floats:
    """The rational quadratic kernel of squared distances whose mean is 1.

    It is a mixture of Gaussian kernels of all widths, so it has no width to tune.
    """
    kernel: Floats = squares + 1
    kernel *= kernel
    return np.reciprocal(kernel, out=kernel)


def summary(kind: str, bags: Bags) -> Floats:
    """A bag's mean instance, or the least and greatest value of each feature."""
    if kind == "mean":
        return bags.mean(bags.instances)
    return np.hstack([bags.min(bags.instances), bags.max(bags.instances)])


@dataclass(frozen=True)
class Whole:
    """Kernel ridge regression on one summary of a whole bag.

    `mixing` takes a bag's kernel means (`set`) or its distances from the landmarks
    (`prototypes`) to that summary.
    """

    kind: str
    mixing: Floats
    centre: Floats
    factor: Floats
    anchors: Floats
    coefficients: Floats
    offsets: Floats

    def __call__(self, bags: Bags, squares: Floats, kernel: Floats) -> Floats:
        if self.kind == "set":
            values = unit_rows(bags.mean(kernel) @ self.mixing)
        elif self.kind == "prototypes":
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
    coefficients: Floats
    offsets: Floats
    wholes: tuple[Whole, ...]

    def __call__(self, bags: Bags) -> tuple[Floats, list[Floats]]:
        """The evidence of each instance, and a (bags, tags) array for each of `wholes`."""
        seen = bags.holding(self.view(bags.instances))
        squares = squared_distances(seen.instances, self.landmarks)
        kernel = likeness(squares)
        moments = evidence(kernel @ self.coefficients + self.offsets, neighbour_links(seen))
        return moments, [whole(seen, squares, kernel) for whole in self.wholes]


@dataclass(frozen=True)
class Names:
    """How well each instance matches each tag's name, on the scale of a 0/1 label."""

    view: View
    directions: Floats

    def __call__(self, bags: Bags) -> Floats:
        seen = bags.holding(self.view(bags.instances))
        return evidence(seen.instances @ self.directions, neighbour_links(seen))
