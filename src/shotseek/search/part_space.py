"""Discounts what the parts of a library have in common, so that what is rare in them counts."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shotseek.describe.meaning import PARTS
from shotseek.encoder.siglip import Vectors, unit
from shotseek.search.recent import Recent
from shotseek.store.gather import gather
from shotseek.store.snapshot import Snapshot

_SAMPLED_ROWS, _SAMPLED_PARTS = 512, 8192
# Full whitening, at 0.5, would raise the noise of the one-bit codes as well.
_POWER = 0.35
_FLOOR = 0.05


@dataclass(frozen=True)
class PartSpace:
    """A whitening of sign codes. It is applied to the query alone, so no stored code changes."""

    mean: Vectors
    whitening: Vectors
    """Symmetric, and scaled so that a typical stored part comes out at unit length."""
    usual_scene: Vectors
    """The mean of the `meaning` vectors."""

    def directions(self, probes: Vectors) -> tuple[Vectors, Vectors]:
        """`signs @ directions.T - offsets` is the cosine of parts and probes, both whitened."""
        directions = unit((probes - self.mean) @ self.whitening) @ self.whitening
        return directions, directions @ self.mean


_fitted: Recent[PartSpace] = Recent(4)


def part_space(snapshot: Snapshot) -> PartSpace:
    """Fitted again each time the library has grown by about a fifth."""
    column = snapshot.columns[PARTS]
    size = round(4 * math.log2(column.rows + 1))
    return _fitted.get((column.path, column.recipe, size), lambda: _fit(snapshot))


def _fit(snapshot: Snapshot) -> PartSpace:
    random, covered = np.random.default_rng(0), snapshot.covered(PARTS)
    live = np.flatnonzero(snapshot.live[:covered])
    rows = live if len(live) else np.arange(covered)
    rows = np.sort(random.choice(rows, min(len(rows), _SAMPLED_ROWS), replace=False))
    codes = np.concatenate(gather(snapshot, PARTS, rows))
    sample = signs(random.permutation(codes)[:_SAMPLED_PARTS])
    return PartSpace(*_whitening(sample), gather(snapshot, "meaning", rows).mean(axis=0))


def _whitening(sample: Vectors) -> tuple[Vectors, Vectors]:
    count, dimensions = sample.shape
    mean = sample.mean(axis=0)
    centred = sample - mean
    variances, axes = np.linalg.eigh(centred.T @ centred / count)
    # A small sample misses most directions, and they must not pass for rare ones.
    variances = np.maximum(variances, 0) + max(_FLOOR, dimensions / count)
    gains = variances**-_POWER
    gains /= np.sqrt(variances @ gains**2)
    return mean, (axes * gains) @ axes.T


def signs(codes: NDArray[np.uint8]) -> Vectors:
    return np.unpackbits(codes, axis=-1) * np.float32(2) - 1
