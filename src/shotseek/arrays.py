"""The kinds of array that most packages pass round."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float32]
Rows: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

TINY = np.float32(1e-20)


def unit(vectors: ArrayLike) -> Floats:
    """Each vector at length one. A zero vector stays zero, and so matches nothing."""
    rows = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))
    return np.asarray(rows / np.maximum(lengths, TINY)[..., None])
