"""Kernels that match a query's parts against the sign codes of stored pictures."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shotseek.compiled import fast_kernel

Floats = NDArray[np.float32]

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32)
# Four 16-bit sums share a 64-bit word, and eight words are carried in registers.
_LANES = 32


def best_parts(
    codes: NDArray[np.uint8], rows: NDArray[np.intp], probes: Floats
) -> tuple[Floats, NDArray[np.intp]]:
    """For each row and probe, the largest product with the ±1 signs of a part, and that part."""
    products = np.empty((len(rows), len(probes)), np.float32)
    parts = np.empty(products.shape, np.intp)
    for first in range(0, len(probes), _LANES):
        lanes = slice(first, first + _LANES)
        block = probes[lanes]
        # A byte's entry is its share of the product, raised so that it is never negative.
        weights = block.T.reshape(-1, 8, len(block))
        entries = _BITS @ weights - np.minimum(weights, 0).sum(axis=1, keepdims=True)
        reach = np.abs(block).sum(axis=1)
        step = np.maximum(reach, 1e-12) / (2**16 - len(entries))
        table = np.zeros((*entries.shape[:2], _LANES), np.uint16)
        table[..., : len(block)] = entries / step + 0.5
        found = _scan(np.asarray(codes), rows, table.view(np.uint64))[:, : len(block)]
        products[:, lanes] = (found >> 16) * (2 * step) - reach
        parts[:, lanes] = found & 0xFFFF
    return products, parts


@fast_kernel
def _scan(
    codes: NDArray[np.uint8], rows: NDArray[np.intp], table: NDArray[np.uint64]
) -> NDArray[np.uint32]:
    """Each lane's largest sum in the upper 16 bits, and its part in the lower."""
    found = np.zeros((len(rows), _LANES), np.uint32)
    words = np.empty((codes.shape[1], 8), np.uint64)
    sums = words.view(np.uint16)
    flat = table.ravel()
    for place, row in enumerate(rows):
        for part in range(codes.shape[1]):
            a = b = c = d = e = f = g = h = np.uint64(0)
            for byte in range(codes.shape[2]):
                at = np.uint64((byte * 256 + codes[row, part, byte]) * 8)
                a += flat[at]
                b += flat[at + np.uint64(1)]
                c += flat[at + np.uint64(2)]
                d += flat[at + np.uint64(3)]
                e += flat[at + np.uint64(4)]
                f += flat[at + np.uint64(5)]
                g += flat[at + np.uint64(6)]
                h += flat[at + np.uint64(7)]
            words[part] = a, b, c, d, e, f, g, h
        best = found[place]
        for part in range(codes.shape[1]):
            for lane in range(sums.shape[1]):
                best[lane] = max(best[lane], np.uint32(sums[part, lane] << 16 | part))
    return found


@fast_kernel
def areas_of_votes(owners: NDArray[Any], parts: NDArray[np.intp], votes: Floats) -> Floats:
    """For each picture, the area where the parts that the probes voted for gather."""
    grid = round(math.sqrt(owners.shape[1]))
    areas = np.empty((len(owners), 4), np.float32)
    heat, sizes = np.empty((2, owners.shape[1]), np.float32)
    patch = np.arange(grid * grid)
    xs = ((patch % grid + 0.5) / grid).astype(np.float32)
    ys = ((patch // grid + 0.5) / grid).astype(np.float32)
    for row in range(len(owners)):
        heat[:], sizes[:] = 1e-12, 0
        for owner in owners[row]:
            sizes[owner] += 1
        for probe, part in enumerate(parts[row]):
            heat[part] += votes[row, probe] / sizes[part]
        weights = heat[owners[row]]
        areas[row, 0], areas[row, 2] = _span(xs, weights, grid)
        areas[row, 1], areas[row, 3] = _span(ys, weights, grid)
    return areas


@fast_kernel
def _span(places: Floats, weights: Floats, grid: int) -> tuple[float, float]:
    middle = (places * weights).sum() / weights.sum()
    half = 2 * (np.abs(places - middle) * weights).sum() / weights.sum() + 0.5 / grid
    start = max(middle - half, 0.0)
    return start, min(middle + half, 1.0) - start
