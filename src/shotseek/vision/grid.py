"""Grid colour moments (Wang et al. 2011, section 3.1)."""

import numpy as np
from numpy.typing import NDArray

from shotseek.compiled import kernel
from shotseek.values.pictures import RGB

CELLS = 8


def grid_moments(picture: RGB) -> NDArray[np.float32]:
    """Mean and variance of each band in each cell, for levels from 0 to 1: (2, 8, 8, 3).

    In a picture under eight pixels a side, cells share pixels.
    """
    return _moments(np.ascontiguousarray(picture))


@kernel
def _moments(picture: NDArray[np.uint8]) -> NDArray[np.float32]:
    height, width, _ = picture.shape
    lines = picture.reshape(height, width * 3)
    moments = np.empty((2, CELLS, CELLS, 3), np.float32)
    for row in range(CELLS):
        top = row * height // CELLS
        bottom = max((row + 1) * height // CELLS, top + 1)
        sums, squares = np.zeros(width * 3, np.uint32), np.zeros(width * 3, np.uint32)
        for y in range(top, bottom):
            line = lines[y]
            for x in range(len(line)):
                sums[x] += line[x]
                squares[x] += np.uint32(line[x]) * np.uint32(line[x])
        for column in range(CELLS):
            left = column * width // CELLS
            right = max((column + 1) * width // CELLS, left + 1)
            pixels = (bottom - top) * (right - left)
            for band in range(3):
                total = square = 0.0
                for x in range(left, right):
                    total += sums[3 * x + band]
                    square += squares[3 * x + band]
                mean = total / pixels
                moments[0, row, column, band] = mean / 255
                moments[1, row, column, band] = (square / pixels - mean * mean) / 255**2
    return moments
