"""The visual dictionary (Souvannavong et al. 2004, section 2.3)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shotseek.arrays import Floats
from shotseek.errors import UsageError

REACH = 1.2
"""A region is shared among the terms within this multiple of its least squared distance."""
_ROUNDS = 6
_BLOCK = 256  # Regions at a time, so that their distances stay in the processor's cache.


@dataclass(frozen=True, eq=False)
class VisualDictionary:
    """Representative regions, called terms, one to a row."""

    terms: Floats

    @classmethod
    def fit(cls, features: ArrayLike, size: int, seed: int = 0) -> Self:
        """Cluster regions by k-means. There are fewer than `size` terms if regions are few."""
        regions = np.asarray(features, np.float32)
        if regions.ndim != 2 or not regions.size or size < 1 or not np.isfinite(regions).all():
            raise UsageError(
                "A dictionary needs a size of 1 or more, and finite features of shape "
                f"(regions, values). It was given size {size} and shape {regions.shape}."
            )
        # Importing scikit-learn's KMeans takes longer than indexing a short video.
        drawn = regions[np.random.default_rng(seed).permutation(len(regions))[: 2 * size]]
        distinct = np.sort(np.unique(drawn, axis=0, return_index=True)[1])
        terms = drawn[distinct[:size]]
        for _ in range(_ROUNDS):
            nearest = cls(terms).nearest(regions)
            members = np.bincount(nearest, minlength=len(terms))
            used = members > 0
            starts = (np.cumsum(members) - members)[used]
            sums = np.add.reduceat(regions[np.argsort(nearest, kind="stable")], starts)
            terms[used] = sums / members[used, None]
        return cls(terms)

    def __len__(self) -> int:
        return len(self.terms)

    def nearest(self, features: Floats) -> NDArray[np.intp]:
        """Each region's closest term."""
        nearest = np.empty(len(features), np.intp)
        for start in range(0, len(features), _BLOCK):
            block = slice(start, start + _BLOCK)
            nearest[block] = self._distances(features[block]).argmin(axis=1)
        return nearest

    def memberships(self, features: Floats, *, soft: bool = True) -> Floats:
        """The probability that each region belongs to each term: (regions, terms).

        A region that lies on a term belongs to it alone. The farther it is from its closest,
        the more terms share it. Without `soft` the closest takes all.
        """
        if not soft:
            shares = np.zeros((len(features), len(self)), np.float32)
            shares[np.arange(len(features)), self.nearest(features)] = 1
            return shares
        distances = self._distances(features)
        least = distances.min(axis=1)
        own = np.einsum("ij,ij->i", features, features)
        # The second term outweighs rounding, so that the closest term always has a share.
        margin = (REACH - 1) * np.maximum(least + own, 0) + 1e-5 * (1 + np.abs(least))
        shares = np.subtract((least + margin)[:, None], distances, out=distances)
        np.maximum(shares, 0, out=shares)
        shares /= (shares @ np.ones(len(self), np.float32))[:, None]
        return np.asarray(shares)

    def _distances(self, features: Floats) -> Floats:
        """Squared distances to the terms, less each region's own squared length."""
        extended = np.column_stack([features, np.ones(len(features), np.float32)])
        return np.asarray(extended @ self._affine)

    @cached_property
    def _affine(self) -> Floats:
        return np.vstack([-2 * self.terms.T, np.einsum("ij,ij->i", self.terms, self.terms)])
