"""A view is one channel of the instances, under one scaling."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from shotseek.arrays import unit
from shotseek.learn.bags import Bags, Floats
from shotseek.learn.distances import inverse_deviations, spread

SAMPLE_ROWS = 4096
SCALINGS = ("given", "standard", "root")
# A column that is nearly constant would otherwise turn its rare values into huge ones.
STANDARD_LIMIT = 3.0


@dataclass(frozen=True)
class View:
    """Columns `start:stop`, scaled so that the mean squared distance between instances is 1."""

    start: int
    stop: int
    scaling: str
    centre: Floats
    factor: Floats
    limit: float

    @classmethod
    def fit(cls, sample: Floats, start: int, stop: int, scaling: str) -> Self:
        values = _shaped(sample[:, start:stop], scaling).astype(np.float64)
        factor = inverse_deviations(values) if scaling == "standard" else np.ones(stop - start)
        size = np.sqrt(spread(values * factor))
        limit = STANDARD_LIMIT / size if scaling == "standard" else 1e6
        centre = values.mean(axis=0).astype(np.float32)
        return cls(start, stop, scaling, centre, (factor / size).astype(np.float32), float(limit))

    def __call__(self, instances: Floats) -> Floats:
        scaled: Floats = _shaped(instances[:, self.start : self.stop], self.scaling) - self.centre
        scaled *= self.factor
        return np.clip(scaled, -self.limit, self.limit, out=scaled).astype(np.float32, copy=False)


def sample_of(bags: Bags) -> Floats:
    """Enough evenly spaced instances to fit a view to."""
    return bags.instances[:: -(-len(bags.instances) // SAMPLE_ROWS)]


def _shaped(values: Floats, scaling: str) -> Floats:
    """Counts and histograms compare best as square roots at unit length."""
    return unit(np.sqrt(np.maximum(values, 0))) if scaling == "root" else values
