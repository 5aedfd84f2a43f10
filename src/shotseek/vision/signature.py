"""The 200 bytes by which a frame is recognised."""

import numpy as np
from numpy.typing import NDArray

PER_SECOND = 4
CODE_BYTES = 200


def signatures(luma: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """One code for each frame of `luma`, which has shape (frames, height, width)."""
    count, height, width = luma.shape
    rows = np.linspace(0, height, 12, endpoint=False).astype(int)
    columns = np.linspace(0, width, 16, endpoint=False).astype(int)
    sums = np.add.reduceat(np.add.reduceat(luma.astype(np.float32), rows, 1), columns, 2)
    areas = np.outer(np.diff(rows, append=height), np.diff(columns, append=width))
    codes = np.zeros((count, CODE_BYTES), np.uint8)
    codes[:, :192] = (sums / areas).reshape(count, 192)
    return codes
