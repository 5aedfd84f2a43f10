"""Discounts what the parts of a library have in common, so that what is rare in them counts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shotseek.describe.meaning import PARTS
from shotseek.encoder.siglip import Vectors, unit
from shotseek.store.snapshot import Snapshot

_SAMPLE = 8192
# Full whitening, at 0.5, would raise the noise of the one-bit codes as well.
_POWER = 0.35
_FLOOR = 0.05


@dataclass(frozen=True)
class PartSpace:
    """A whitening of sign codes. It is applied to the query alone, so no stored code changes."""

    mean: Vectors
    whitening: Vectors
    """Symmetric, and scaled so that a typical stored part comes out at unit length."""

    def directions(self, probes: Vectors) -> tuple[Vectors, Vectors]:
        """`signs @ directions.T - offsets` is the cosine of parts and probes, both whitened."""
        directions = unit((probes - self.mean) @ self.whitening) @ self.whitening
        return directions, directions @ self.mean


def part_space(snapshot: Snapshot) -> PartSpace:
    def fit() -> PartSpace:
        codes = snapshot.column(PARTS)
        assert codes is not None, "it is written with the meaning column"
        live = np.flatnonzero(snapshot.live[: len(codes)])
        rows = live if len(live) else np.arange(len(codes))
        total = len(rows) * codes.shape[1]
        drawn = np.random.default_rng(0).choice(total, min(total, _SAMPLE), replace=False)
        places, parts = np.divmod(np.sort(drawn), codes.shape[1])
        return fit_part_space(signs(codes[rows[places], parts]))

    return snapshot.derived(PartSpace, fit)


def fit_part_space(sample: Vectors) -> PartSpace:
    count, dimensions = sample.shape
    mean = sample.mean(axis=0)
    centred = sample - mean
    variances, axes = np.linalg.eigh(centred.T @ centred / count)
    # A small sample misses most directions, and they must not pass for rare ones.
    variances = np.maximum(variances, 0) + max(_FLOOR, dimensions / count)
    gains = variances**-_POWER
    gains /= np.sqrt(variances @ gains**2)
    return PartSpace(mean, (axes * gains) @ axes.T)


def signs(codes: NDArray[np.uint8]) -> Vectors:
    return np.unpackbits(codes, axis=-1) * np.float32(2) - 1
