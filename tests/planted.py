"""Bags whose answers are known, because each instance was drawn near the centre of one tag."""

from dataclasses import dataclass

import numpy as np

from shotseek.learn.bags import Bags


@dataclass
class Planted:
    """`shown` is each instance's tag, or -1 for background."""

    packed: Bags
    shown: np.ndarray
    centres: np.ndarray

    @property
    def bags(self):
        return self.packed.split(self.packed.instances)

    @property
    def marks(self):
        return self.shown[:, None] == np.arange(len(self.centres))

    @property
    def labels(self):
        return self.packed.max(self.marks).astype(np.float32)


def plant(bags, *, tags=3, features=16, strength=1.5, background=0.6, seed=0):
    """The centres are the same for every seed, so that one set can test what another taught."""
    centres = np.random.default_rng(99).standard_normal((tags, features)) * strength
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 7, bags)
    shown = np.where(rng.random(sizes.sum()) < background, -1, rng.integers(0, tags, sizes.sum()))
    vectors = rng.standard_normal((len(shown), features)) + centres[shown] * (shown >= 0)[:, None]
    return Planted(Bags.of_sizes(vectors, sizes), shown, centres)
