"""Kernels that match a query's parts against the sign codes of stored pictures."""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32)
# Probes matched in one pass. Their 16-bit sums fill one cache line.
_LANES = 32


class PartMatcher:
    """Tabulates each byte's share of the products with up to 32 probes, to be summed in 16 bits."""

    def __init__(self, probes: Floats) -> None:
        weights = probes.T.reshape(-1, 8, len(probes))
        # Raised so that no entry is negative.
        entries = _BITS @ weights - np.minimum(weights, 0).sum(axis=1, keepdims=True)
        self._reach = np.abs(probes).sum(axis=1)
        self._step = np.maximum(self._reach, 1e-12) / (2**16 - len(entries))
        self._table = _aligned_table(len(entries))
        self._table[..., : len(probes)] = entries / self._step + 0.5

    def best(self, codes: NDArray[np.uint8]) -> tuple[Floats, NDArray[np.intp]]:
        """For each picture and probe, the largest product with a part's signs, and that part."""
        if codes.shape[2] != len(self._table):
            raise ValueError("The codes and the probes are of different lengths.")
        found = _scan(np.ascontiguousarray(codes), self._table)[:, : len(self._reach)]
        products = (found >> 16).astype(np.float32) * (2 * self._step) - self._reach
        return products, (found & 0xFFFF).astype(np.intp)


def _aligned_table(code_bytes: int) -> NDArray[np.uint16]:
    """An entry that lay across two cache lines would cost two reads."""
    spare = np.zeros((code_bytes * 256 + 1) * _LANES, np.uint16)
    start = -spare.ctypes.data // spare.itemsize % _LANES
    return spare[start : start - _LANES].reshape(code_bytes, 256, _LANES)


@fast_kernel
def _scan(codes: NDArray[np.uint8], table: NDArray[np.uint16]) -> NDArray[np.uint32]:
    """Each lane's largest sum in the upper 16 bits, and its part in the lower."""
    found = np.zeros((len(codes), _LANES), np.uint32)
    for row in range(len(codes)):
        best = found[row]
        for part in range(codes.shape[1]):
            _keep_best(best, table, codes[row, part], np.uint32(part))  # type: ignore[call-arg]
    return found


@intrinsic
def _keep_best(_: Any, best: Any, table: Any, code: Any, part: Any) -> Any:
    """`best = maximum(best, sum(table[n, byte] for n, byte in enumerate(code)) << 16 | part)`.

    Written with vector types because Numba turns the plain loop into gathers, many times slower.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        best, table, code = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:3], values[:3], strict=True)
        )
        narrow, wide = (ir.VectorType(ir.IntType(bits), _LANES) for bits in (16, 32))
        entries = builder.bitcast(table.data, narrow.as_pointer())
        total = cgutils.alloca_once_value(builder, narrow(None))
        with cgutils.for_range(builder, code.nitems) as loop:
            byte = builder.zext(builder.load(builder.gep(code.data, [loop.index])), loop.index.type)
            at = builder.add(builder.mul(loop.index, loop.index.type(256)), byte)
            entry = builder.load(builder.gep(entries, [at]), align=2)
            builder.store(builder.add(builder.load(total), entry), total)
        first = builder.insert_element(wide(None), values[3], wide.element(0))
        parts = builder.shuffle_vector(first, first, wide(None))
        new = builder.shl(builder.zext(builder.load(total), wide), wide([16] * _LANES))
        new = builder.or_(new, parts)
        slot = builder.bitcast(best.data, wide.as_pointer())
        old = builder.load(slot, align=4)
        builder.store(builder.select(builder.icmp_unsigned(">", new, old), new, old), slot, align=4)

    return types.void(best, table, code, part), generate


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
