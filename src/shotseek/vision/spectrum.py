"""Grey pictures as sums of cosines, which can be sampled through any window at any blur.

A window lays the unit square over a picture whose sides also run from 0 to 1. It has shape
(..., 2, 2): a start and a length down the picture, then a start and a length across it. A negative
length mirrors.
"""

from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats

Windows: TypeAlias = Floats

WHOLE: Windows = np.array([[0, 1], [0, 1]], np.float32)
MIRROR: Windows = np.array([[0, 1], [1, -1]], np.float32)


def compose(outer: Windows, inner: Windows) -> Windows:
    """The window `inner`, given within `outer`, in terms of the picture that `outer` lies on."""
    composed = outer[..., 1:] * inner
    composed[..., 0] += outer[..., 0]
    return composed


def invert(windows: Windows) -> Windows:
    """Where the whole picture lies, as seen from inside the window."""
    starts, lengths = windows[..., 0], windows[..., 1]
    return np.stack([-starts / lengths, 1 / lengths], axis=-1)


def centres(size: int) -> Floats:
    return ((np.arange(size) + 0.5) / size).astype(np.float32)


def positions(windows: Windows, size: int) -> Floats:
    """Where a window's rows and columns fall in the picture. Shape (..., 2, size)."""
    return windows[..., :1] + windows[..., 1:] * centres(size)


@lru_cache(maxsize=512)
def analysis(length: int, first: int, last: int, terms: int) -> Floats:
    """The matrix that takes a line of pixels to the spectrum of those from `first` to `last`."""
    count = last - first
    orders = np.arange(min(terms, count))
    matrix = np.zeros((terms, length), np.float32)
    matrix[orders, first:last] = np.cos(np.pi * np.outer(orders, centres(count))) * 2 / count
    matrix[0] /= 2
    return matrix


def spectrum(luma: NDArray[np.uint8], terms: int, window: Windows = WHOLE) -> Floats:
    """The spectra of what lies in an unmirrored window. Shape (..., terms, terms)."""
    down, across = (
        analysis(size, round(start * size), round((start + length) * size), terms)
        for size, (start, length) in zip(luma.shape[-2:], window.tolist(), strict=True)
    )
    return down @ luma.astype(np.float32) @ across.T


def sample(spectra: Floats, windows: Windows, size: int, blur: float) -> Floats:
    """Square pictures of what the windows show. Beyond the picture its edge repeats.

    `blur` is a Gaussian's deviation as a share of the window, so that two copies of a picture
    come out equally sharp however each was cropped.
    """
    orders = np.arange(spectra.shape[-1], dtype=np.float32) * np.float32(np.pi)
    waves = np.cos(positions(windows, size).clip(0, 1)[..., None] * orders)
    waves *= np.exp(-0.5 * np.square(blur * windows[..., 1, None, None] * orders))
    pictures: Floats = waves[..., 0, :, :] @ spectra @ waves[..., 1, :, :].swapaxes(-1, -2)
    return pictures
