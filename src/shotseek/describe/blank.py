"""Whether a picture shows anything at all."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from shotseek.values.pictures import RGB

_BLOCK = 4
_VISIBLE_LEVELS = 10


def is_blank(picture: RGB) -> bool:
    """True for one flat colour. A bird in an empty sky, or a title on black, is not blank."""
    rows, columns = picture.shape[0] // _BLOCK, picture.shape[1] // _BLOCK
    if not rows or not columns:
        return False
    # Sums over small blocks quieten the noise of a dark sensor and keep small things.
    lines = picture[: rows * _BLOCK, : columns * _BLOCK].reshape(rows, _BLOCK, -1)
    strips = lines.sum(axis=1, dtype=np.uint16).reshape(-1, _BLOCK, 3)
    blocks = np.ascontiguousarray(strips.transpose(1, 2, 0)).sum(axis=0, dtype=np.uint16)
    return bool(np.ptp(blocks, axis=1).max() <= _VISIBLE_LEVELS * _BLOCK**2)


class Blank:
    """Describes pictures by the column `blank`: 1 for a blank picture, else 0."""

    recipe = "blank-1"

    def __call__(self, pictures: Sequence[RGB]) -> dict[str, NDArray[np.uint8]]:
        return {"blank": np.array([is_blank(picture) for picture in pictures], np.uint8)}
