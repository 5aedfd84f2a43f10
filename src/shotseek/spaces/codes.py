"""Compact codes: four bits for each principal component of a channel's unit vectors.

A code is a run of 64-byte blocks, strongest components first, so that the first block alone is a
fair guess and costs one cache line. A block holds 126 components and, in its last byte, the size of
their quantisation step. A step of its own keeps an unusual picture from being clipped, and unusual
pictures are the ones that searches find.
"""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import kernel

Codes = NDArray[np.uint8]

BLOCK_BYTES = 64
_PAIRS = BLOCK_BYTES - 1
BLOCK_COMPONENTS = 2 * _PAIRS
_MIDDLE = 7.5
_AHEAD = 64
_STEPS = np.geomspace(1e-3, 30, 256, dtype=np.float32)
"""In standard deviations of each component."""
# A few cores already take all that memory can deliver.
_CORES = min(os.cpu_count() or 1, 4)
_THREADS = ThreadPoolExecutor(_CORES, "codes")


@dataclass(frozen=True)
class CodeSpace:
    mean: Floats
    axes: Floats
    """Shape (blocks × 126, dimensions). Rows past the vectors' own size are zero."""
    spread: Floats

    @classmethod
    def fit(cls, vectors: Floats, blocks: int) -> Self:
        mean = vectors.mean(axis=0)
        centred = vectors - mean
        variances, directions = np.linalg.eigh((centred.T @ centred).astype(np.float64))
        size = blocks * BLOCK_COMPONENTS
        kept = min(size, len(variances))
        axes = np.zeros((size, len(variances)), np.float32)
        axes[:kept] = directions.T[::-1][:kept]
        spread = np.zeros(size, np.float32)
        spread[:kept] = np.sqrt(variances[::-1][:kept].clip(0) / len(vectors))
        # Later footage may vary where this sample did not, and must not set every step.
        return cls(mean, axes, np.maximum(spread, max(spread[0] / 50, 1e-3)))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["mean"], arrays["axes"], arrays["spread"])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"mean": self.mean, "axes": self.axes, "spread": self.spread}

    def encode(self, vectors: Floats) -> Codes:
        """Shape (vectors, blocks × 64)."""
        components = (vectors - self.mean) @ self.axes.T
        components /= self.spread
        blocks = components.reshape(-1, BLOCK_COMPONENTS)
        step = np.searchsorted(_STEPS[:-1], np.abs(blocks).max(axis=1) / (_MIDDLE + 0.5))
        blocks /= _STEPS[step, None]
        blocks += _MIDDLE + 0.5
        levels = blocks.clip(0, 15, out=blocks).astype(np.uint8)
        codes = np.empty((len(blocks), BLOCK_BYTES), np.uint8)
        codes[:, :_PAIRS] = levels[:, :_PAIRS] | (levels[:, _PAIRS:] << 4)
        codes[:, _PAIRS] = step
        return codes.reshape(len(vectors), -1)

    def probe(self, query: Floats) -> "Probe":
        weights = ((self.axes @ query) * self.spread).reshape(-1, BLOCK_COMPONENTS)
        # The largest scale at which a block's sum fits 16 bits, whatever the rounding.
        room = np.iinfo(np.int16).max / (2 * _MIDDLE) - BLOCK_COMPONENTS / 2
        units = np.maximum(np.abs(weights).sum(axis=1) / room, 1e-20)
        whole = np.zeros((len(weights), 2, BLOCK_BYTES), np.int16)
        whole[:, :, :_PAIRS] = np.rint(weights / units[:, None]).reshape(-1, 2, _PAIRS)
        middles = _MIDDLE * whole.sum(axis=(1, 2))
        return Probe(
            whole, middles.astype(np.float32), (units[:, None] * _STEPS).astype(np.float32)
        )


@dataclass(frozen=True)
class Probe:
    """A query made ready for codes. Its products omit one constant, the query times the mean."""

    weights: NDArray[np.int16]
    middles: Floats
    steps: Floats

    def add_all(self, codes: Codes, scores: Floats) -> None:
        """Add to `scores` each row's product over the first block."""
        query = (self.weights[0], self.middles[0], self.steps[0])
        _on_every_core(lambda part: _add_all(codes[part], *query, scores[part]), len(scores))

    def add_rows(self, codes: Codes, first: int, rows: NDArray[np.intp], scores: Floats) -> None:
        """Add to `scores` the product of each of `rows`, whose codes begin with block `first`."""
        query = (self.weights[first:], self.middles[first:], self.steps[first:])
        _on_every_core(lambda part: _add_rows(codes, rows[part], *query, scores[part]), len(rows))


def _on_every_core(work: Callable[[slice], None], count: int) -> None:
    edges = [count * part // _CORES for part in range(_CORES + 1)]
    own, *others = (slice(*pair) for pair in pairwise(edges))
    shared = [(part, _THREADS.submit(work, part)) for part in others]
    work(own)
    for part, future in shared:
        # While indexing or other queries hold the cores, waiting for one is slower than the work.
        if future.cancel():
            work(part)
        else:
            future.result()


def compile_kernels() -> None:
    """Fill the cache of machine code, so that a first search does not wait for the compiler."""
    space = CodeSpace.fit(np.eye(2, dtype=np.float32), 1)
    codes, probe, scores = space.encode(space.axes[:1]), space.probe(space.mean), space.mean[:1]
    codes.flags.writeable = False  # As a mapped column is: Numba compiles for each kind.
    probe.add_all(codes, scores)
    probe.add_rows(codes, 0, np.zeros(1, np.intp), scores)


@kernel
def _block_sum(block: Codes, weights: NDArray[np.int16]) -> np.float32:
    # Sixteen-bit sums over a fixed length are what the compiler turns into a few vector steps.
    total = np.int16(0)
    for index in range(BLOCK_BYTES):
        pair = np.int16(block[index])
        low = np.int16(weights[0, index] * np.int16(pair & 15))
        high = np.int16(weights[1, index] * np.int16(pair >> 4))
        total = np.int16(total + low + high)
    return np.float32(total)


@kernel
def _add_all(
    codes: Codes, weights: NDArray[np.int16], middle: float, steps: Floats, scores: Floats
) -> None:
    for row in range(len(scores)):
        scores[row] += (_block_sum(codes[row], weights) - middle) * steps[codes[row, _PAIRS]]


@kernel
def _add_rows(
    codes: Codes,
    rows: NDArray[np.intp],
    weights: NDArray[np.int16],
    middles: Floats,
    steps: Floats,
    scores: Floats,
) -> None:
    blocks = codes.shape[1] // BLOCK_BYTES
    sizes = np.empty((_AHEAD, blocks), np.float32)
    for first in range(0, len(rows), _AHEAD):
        group = rows[first : first + _AHEAD]
        # Reading only the steps first lets the waits for memory overlap.
        for index, row in enumerate(group):
            for block in range(blocks):
                sizes[index, block] = steps[block, codes[row, block * BLOCK_BYTES + _PAIRS]]
        for index, row in enumerate(group):
            for block in range(blocks):
                levels = _block_sum(codes[row, block * BLOCK_BYTES :], weights[block])
                scores[first + index] += (levels - middles[block]) * sizes[index, block]
