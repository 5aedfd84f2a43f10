"""Discounts what the parts of a library have in common, so that what is rare in them counts."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats, unit
from shotseek.describe.meaning import PARTS
from shotseek.describe.parts import COLOUR_TERMS
from shotseek.search.recent import Recent
from shotseek.store.gather import gather
from shotseek.store.snapshot import Snapshot

_SAMPLED_ROWS, _SAMPLED_PARTS = 512, 8192
# Full whitening, at 0.5, would raise the noise of the one-bit codes as well.
_POWER = 0.35
_FLOOR = 0.05
_COLOUR_SHARE = 0.15


@dataclass(frozen=True)
class PartSpace:
    """A whitening of sign codes. It is applied to the query alone, so no stored code changes."""

    mean: Floats
    whitening: Floats
    """Symmetric, and scaled so that a typical stored part comes out at unit length."""
    usual_scene: Floats
    """The mean of the `meaning` vectors."""

    def whitened(self, parts: Floats) -> Floats:
        return unit((parts - self.mean) @ self.whitening)

    def directions(self, probes: Floats) -> tuple[Floats, Floats]:
        """`signs @ directions.T - offsets` is the cosine of parts and probes, both whitened."""
        directions = self.whitened(probes) @ self.whitening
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
    mean = sample.mean(axis=0)
    whitening = np.zeros((len(mean), len(mean)), np.float32)
    kind, colours = slice(-COLOUR_TERMS), slice(-COLOUR_TERMS, None)
    for terms, share in ((kind, 1 - _COLOUR_SHARE), (colours, _COLOUR_SHARE)):
        whitening[terms, terms] = math.sqrt(share) * _whitening(sample[:, terms] - mean[terms])
    return PartSpace(mean, whitening, gather(snapshot, "meaning", rows).mean(axis=0))


def _whitening(centred: Floats) -> Floats:
    count, dimensions = centred.shape
    variances, axes = np.linalg.eigh(centred.T @ centred / count)
    # A small sample misses most directions, and they must not pass for rare ones.
    variances = np.maximum(variances, 0) + max(_FLOOR, dimensions / count)
    gains = variances**-_POWER
    gains /= np.sqrt(variances @ gains**2)
    return np.asarray((axes * gains) @ axes.T)


def signs(codes: NDArray[np.uint8]) -> Floats:
    return np.unpackbits(codes, axis=-1) * np.float32(2) - 1
