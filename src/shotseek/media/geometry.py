"""How a stored frame becomes the picture that a viewer shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

STORED_SIDE = 384
"""The long side of a stored picture."""


def fit(size: tuple[int, int], longest: int | None) -> tuple[int, int]:
    """Shrink (width, height) so that neither exceeds `longest`. Never enlarges."""
    scale = min(1.0, longest / max(size)) if longest else 1.0
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


@dataclass(frozen=True)
class Orientation:
    transposed: bool = False
    flip_rows: bool = False
    flip_columns: bool = False

    @classmethod
    def of_matrix(cls, matrix: bytes) -> "Orientation":
        """The quarter turn or mirroring nearest to a QuickTime display matrix."""
        a, b, _, c, d = np.frombuffer(matrix, np.int32, 5).tolist()
        if abs(b) > abs(a):
            return cls(transposed=True, flip_rows=b < 0, flip_columns=c < 0)
        return cls(flip_rows=d < 0, flip_columns=a < 0)

    def size(self, size: tuple[int, int]) -> tuple[int, int]:
        """A stored size as displayed, or a displayed size as stored."""
        return (size[1], size[0]) if self.transposed else size

    def upright(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """Turn an array whose first two axes are rows and columns."""
        if self.transposed:
            pixels = pixels.swapaxes(0, 1)
        rows, columns = (-1 if flip else 1 for flip in (self.flip_rows, self.flip_columns))
        return np.ascontiguousarray(pixels[::rows, ::columns])
