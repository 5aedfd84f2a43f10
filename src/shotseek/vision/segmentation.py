"""Graph segmentation (Felzenszwalb and Huttenlocher 2004) at several scales in one pass."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel, kernel
from shotseek.values.pictures import RGB

Labels = NDArray[np.int32]
Doubles = NDArray[np.float64]
Edges = NDArray[np.uint32]

_RADIUS = 3
_SIGMA = 0.8
_BELL = np.exp(-0.5 * (np.arange(-_RADIUS, _RADIUS + 1) / _SIGMA) ** 2)
_TAPS = _BELL / _BELL.sum()

# Edges are sorted on the bits of their weights. Adding _FLOOR to each leaves 16 possible
# exponents, so that 22 bits order them to 4 parts in a million: two passes of a radix sort.
# Coarser keys change the partition.
_FLOOR = np.float32(2**-7)
_FLOOR_BITS = int(_FLOOR.view(np.uint32))
_DROPPED_BITS = 5
_DIGIT_BITS = 11
_DIGITS = 1 << _DIGIT_BITS


def segment(picture: RGB, scales: Sequence[float], min_sizes: Sequence[int]) -> Labels:
    """One label image for each scale, of shape (scales, height, width).

    A scale is the paper's k, in 8-bit levels: a larger one gives larger regions. Regions of
    fewer pixels than the matching `min_sizes` join a neighbour. Labels count from 0 and run on
    from one scale to the next, so that each names one region of the whole result.
    """
    height, width = picture.shape[:2]
    padded = np.pad(
        picture.transpose(2, 0, 1), ((0, 0), (_RADIUS,) * 2, (_RADIUS,) * 2), "symmetric"
    )
    weights = _edge_weights(_smooth(np.ascontiguousarray(padded), _TAPS)).ravel()
    edges = _sorted_edges(weights.view(np.uint32))
    thresholds = np.asarray(scales, np.float32)
    parents = _merge(edges, weights, width, thresholds, np.asarray(min_sizes, np.int32))
    return _number(parents).reshape(len(scales), height, width)


@fast_kernel
def _smooth(padded: NDArray[np.uint8], taps: Doubles) -> Doubles:
    """In single precision, one picture in 25 gets another partition than exact sums give."""
    height, width = padded.shape[1] - 2 * _RADIUS, padded.shape[2] - 2 * _RADIUS
    planes = np.empty((3, height, width))
    line = np.empty(padded.shape[2])
    for band in range(3):
        for y in range(height):
            line[:] = 0
            for tap in range(2 * _RADIUS + 1):
                source, weight = padded[band, y + tap], taps[tap]
                for x in range(len(line)):
                    line[x] += weight * source[x]
            target = planes[band, y]
            target[:] = 0
            for tap in range(2 * _RADIUS + 1):
                shifted, weight = line[tap:], taps[tap]
                for x in range(width):
                    target[x] += weight * shifted[x]
    return planes


@fast_kernel
def _edge_weights(planes: Doubles) -> Floats:
    """Colour distance to the right, lower, lower right and lower left neighbour; 0 for none."""
    _, height, width = planes.shape
    weights = np.zeros((height, width, 4), np.float32)
    squares = np.empty(width)
    for direction, (down, right) in enumerate(((0, 1), (1, 0), (1, 1), (1, -1))):
        first, count = max(-right, 0), width - abs(right)
        for y in range(height - down):
            squares[:] = 0
            for band in range(3):
                here, there = planes[band, y, first:], planes[band, y + down, first + right :]
                for x in range(count):
                    step = here[x] - there[x]
                    squares[x] += step * step
            for x in range(count):
                squares[x] = np.sqrt(squares[x]) + _FLOOR
            target = weights[y, first:]
            for x in range(count):
                target[x, direction] = squares[x]
    return weights


@kernel
def _sorted_edges(bits: Edges) -> Edges:
    """Each edge as 4 × pixel + direction, lightest first."""
    low = np.zeros(_DIGITS + 1, np.uint32)
    high = np.zeros(_DIGITS + 1, np.uint32)
    for weight in bits:
        if weight:
            key = (weight - _FLOOR_BITS) >> _DROPPED_BITS
            low[(key & (_DIGITS - 1)) + 1] += 1
            high[(key >> _DIGIT_BITS) + 1] += 1
    for digit in range(_DIGITS):
        low[digit + 1] += low[digit]
        high[digit + 1] += high[digit]
    by_low = np.empty(low[-1], np.uint32)
    for edge in range(len(bits)):
        if bits[edge]:
            digit = ((bits[edge] - _FLOOR_BITS) >> _DROPPED_BITS) & (_DIGITS - 1)
            by_low[low[digit]] = edge
            low[digit] += 1
    edges = np.empty_like(by_low)
    for edge in by_low:
        digit = (bits[edge] - _FLOOR_BITS) >> (_DROPPED_BITS + _DIGIT_BITS)
        edges[high[digit]] = edge
        high[digit] += 1
    return edges


@kernel
def _root(parents: Edges, scale: int, pixel: int | np.uint32) -> int:
    root = parents[scale, parents[scale, pixel]]
    while parents[scale, root] != root:
        root = parents[scale, root]
    parents[scale, pixel] = root
    return root  # type: ignore[no-any-return]


@kernel
def _merge(
    edges: Edges, weights: Floats, width: int, scales: Floats, min_sizes: NDArray[np.int32]
) -> Edges:
    """A union-find forest for each scale."""
    pixels = len(weights) // 4
    steps = np.array([1, width, width + 1, width - 1], np.uint32)
    parents = np.empty((len(scales), pixels), np.uint32)
    sizes = np.ones((len(scales), pixels), np.int32)
    limits = np.empty((len(scales), pixels), np.float32)
    # Only a refused edge beside a small region can matter in the second pass.
    refused = np.empty((len(scales), len(edges)), np.uint32)
    refusals = np.zeros(len(scales), np.uint32)
    for scale in range(len(scales)):
        for pixel in range(pixels):
            parents[scale, pixel] = pixel
            limits[scale, pixel] = scales[scale] + _FLOOR
    for edge in edges:
        here = np.uint32(edge >> 2)
        there = np.uint32(here + steps[edge & 3])
        # The scales mostly agree on an edge, so taking them together helps branch prediction.
        for scale in range(len(scales)):
            a, b = _root(parents, scale, here), _root(parents, scale, there)
            if a == b:
                continue
            size_a, size_b = sizes[scale, a], sizes[scale, b]
            if weights[edge] < min(limits[scale, a], limits[scale, b]):
                kept = a if size_a >= size_b else b
                parents[scale, a] = parents[scale, b] = kept
                sizes[scale, kept] = size_a + size_b
                limits[scale, kept] = weights[edge] + scales[scale] / np.float32(size_a + size_b)
            else:
                refused[scale, refusals[scale]] = edge
                refusals[scale] += min(size_a, size_b) < min_sizes[scale]
    for scale in range(len(scales)):
        for edge in refused[scale, : refusals[scale]]:
            here = np.uint32(edge >> 2)
            there = np.uint32(here + steps[edge & 3])
            a, b = _root(parents, scale, here), _root(parents, scale, there)
            size_a, size_b = sizes[scale, a], sizes[scale, b]
            if a != b and min(size_a, size_b) < min_sizes[scale]:
                kept = a if size_a >= size_b else b
                parents[scale, a] = parents[scale, b] = kept
                sizes[scale, kept] = size_a + size_b
    return parents


@kernel
def _number(parents: Edges) -> Labels:
    labels = np.full(parents.shape, -1, np.int32)
    regions = 0
    for scale in range(len(parents)):
        for pixel in range(parents.shape[1]):
            root = _root(parents, scale, pixel)
            if labels[scale, root] < 0:
                labels[scale, root] = regions
                regions += 1
            labels[scale, pixel] = labels[scale, root]
    return labels
