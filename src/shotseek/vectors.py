"""Vectors that are compared by their cosine."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vectors: TypeAlias = NDArray[np.float32]

_TINY = np.float32(1e-20)


def unit(vectors: ArrayLike) -> Vectors:
    """Each vector at length one. A zero vector stays zero, and so matches nothing."""
    rows = np.asarray(vectors, np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", rows, rows))
    return np.asarray(rows / np.maximum(lengths, _TINY)[..., None])
