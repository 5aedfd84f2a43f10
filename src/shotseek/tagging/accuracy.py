"""Held-out figures, in NumPy alone: listing tags must not wait for scikit-learn to load."""

from dataclasses import dataclass

import numpy as np

from shotseek.arrays import Mask
from shotseek.learn.bags import Floats
from shotseek.values.tags import Accuracy, OperatingPoint

FEWEST_CLIPS = 3
"""On each side, for figures to mean anything."""


@dataclass(frozen=True)
class HeldOut:
    """One tag's probabilities, each from a model that never saw that clip."""

    probabilities: Floats
    truth: Mask

    @property
    def is_enough(self) -> bool:
        return bool(min(self.truth.sum(), (~self.truth).sum()) >= FEWEST_CLIPS)

    def accuracy(self, threshold: float) -> Accuracy:
        if not self.is_enough:
            return Accuracy()
        _, precision, recall = self._curve()
        called = self.truth[self.probabilities >= threshold]
        return Accuracy(
            precision=float(called.mean()) if len(called) else None,
            recall=float(called.sum() / self.truth.sum()),
            average_precision=min(float(np.diff(recall, prepend=0) @ precision), 1.0),
        )

    def points(self) -> list[OperatingPoint]:
        if not self.is_enough:
            return []
        return [OperatingPoint(*point) for point in np.column_stack(self._curve())[::-1].tolist()]

    def _curve(self) -> tuple[Floats, Floats, Floats]:
        """Each distinct probability, falling, with the precision and recall that it gives."""
        order = np.argsort(-self.probabilities)
        ranked, found = self.probabilities[order], np.cumsum(self.truth[order])
        last = np.flatnonzero(np.diff(ranked, append=-1))
        return ranked[last], found[last] / (last + 1), found[last] / found[-1]
