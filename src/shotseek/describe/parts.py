"""What each part of a picture is, and what colours it has, as one vector whose signs are kept.

The encoder says that a part is a car. Its colours say which car.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats, unit
from shotseek.encoder.siglip import Encoder
from shotseek.values.pictures import RGB

COLOUR_TERMS = 64
"""How many of a part's last numbers stand for its colours."""

_PARTS_A_PATCH = 0.49
_BINS = (12, 5, 5)
_PIXELS_A_PATCH = 8


@dataclass(frozen=True)
class Parted:
    vector: Floats
    """The whole picture, as the encoder gives it."""
    parts: Floats
    """A vector for each group of patches that look alike, on the scale of its own signs."""
    owners: NDArray[np.int32]
    """For each patch, row by row, its part."""


def encode_parts(encoder: Encoder, picture: RGB, *, every_core: bool) -> Parted:
    """Plain ground falls into a few large parts, which leaves small ones for the things on it."""
    # A search by words reads this module, and should not wait for Pillow or Numba.
    from shotseek.media.stills import resize
    from shotseek.vision.colour import colour_histograms
    from shotseek.vision.grouping import ward_groups

    square = resize(picture, (encoder.side, encoder.side))
    encoded = encoder.picture(square, every_core=every_core)
    patches = unit(encoded.patches)
    owners, kinds = ward_groups(patches, round(_PARTS_A_PATCH * len(patches)))
    grid = owners.reshape(math.isqrt(len(owners)), -1)
    labels = grid.repeat(_PIXELS_A_PATCH, axis=0).repeat(_PIXELS_A_PATCH, axis=1)
    small = resize(square, (len(labels), len(labels)))
    roots = np.sqrt(colour_histograms(small, labels[None], _BINS))
    # Not a matrix product, whose rounding would depend on the number of threads.
    colours = np.einsum("pb,tb->pt", roots, _directions())
    return Parted(encoded.vector, np.hstack([_scaled(kinds), _scaled(colours)]), owners)


def _scaled(vectors: Floats) -> Floats:
    # The sign of a normal value is, on average, sqrt(2 / pi) times that value.
    return math.sqrt(2 / math.pi * vectors.shape[1]) * unit(vectors)


@cache
def _directions() -> Floats:
    """Histograms that are alike lie on the same side of most of these."""
    # NumPy promises that this generator's stream never changes, so machines agree.
    directions = np.random.RandomState(0).standard_normal((COLOUR_TERMS, math.prod(_BINS)))
    return np.asarray(directions - directions.mean(axis=1, keepdims=True), np.float32)
