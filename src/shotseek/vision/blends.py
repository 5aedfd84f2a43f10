"""How well the frames between two others are explained as a mix of them."""

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel

_PATCH = 4
_FAINT = 2000.0
"""A patch whose squared difference is below this tells little."""


def as_patches(cells: Floats) -> Floats:
    """Cells of shape (frames, 3, rows, columns) as (frames, patches, values)."""
    frames, channels, rows, columns = cells.shape
    grid = cells.reshape(frames, channels, rows // _PATCH, _PATCH, columns // _PATCH, _PATCH)
    return grid.transpose(0, 2, 4, 1, 3, 5).reshape(frames, -1, channels * _PATCH**2)


@fast_kernel
def fit_mixes(patches: Floats, triples: NDArray[np.int64]) -> Floats:
    """For each (old, middle, new): the new picture's share, and three errors of that mix.

    A dissolve has one share for the whole frame, and a wipe takes each patch from one side. The
    errors are sums of squares, as shares of that between old and new: the dissolve's, the wipe's,
    and the wipe's with every patch counted alike, which one bright edge in a pan cannot satisfy.
    """
    fits = np.empty((len(triples), 4), np.float32)
    for row in range(len(triples)):
        old, middle, new = triples[row, 0], triples[row, 1], triples[row, 2]
        span, along, moved, wipe, even = 1e-3, 0.0, 0.0, 0.0, 0.0
        for patch in range(patches.shape[1]):
            whole, product, part = np.float32(0), np.float32(0), np.float32(0)
            for value in range(patches.shape[2]):
                to_new = patches[new, patch, value] - patches[old, patch, value]
                to_middle = patches[middle, patch, value] - patches[old, patch, value]
                whole += to_new * to_new
                product += to_new * to_middle
                part += to_middle * to_middle
            span, along, moved = span + float(whole), along + float(product), moved + float(part)
            nearer = min(float(part), float(part - 2 * product + whole))
            wipe += nearer
            even += min(nearer / (float(whole) + _FAINT), 0.6)
        share = min(max(along / span, 0.0), 1.0)
        fits[row, 0] = along / span
        fits[row, 1] = (moved - 2 * share * along) / span + share * share
        fits[row, 2] = wipe / span
        fits[row, 3] = even / patches.shape[1]
    return fits
