"""What each part of a picture is, and what colours it has, as one vector whose signs are kept.

The encoder says that a part is a car. Its colours say which car.
"""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from shotseek.encoder.siglip import Encoded, Encoder, Vectors, unit
from shotseek.values.pictures import RGB

COLOUR_TERMS = 64
"""How many of a part's last numbers stand for its colours."""

_BINS = (12, 5, 5)
_PIXELS_A_PATCH = 8


def encode_parts(encoder: Encoder, picture: RGB, *, every_core: bool) -> Encoded:
    """The parts are on the scale of their own signs, so that a query can be compared with those."""
    # A search by words reads this module, and should not wait for Pillow or Numba.
    from shotseek.media.stills import resize
    from shotseek.vision.colour import colour_histograms

    square = resize(picture, (encoder.side, encoder.side))
    encoded = encoder.picture(square, every_core=every_core)
    owners = encoded.owners.astype(np.int32).reshape(math.isqrt(len(encoded.owners)), -1)
    labels = owners.repeat(_PIXELS_A_PATCH, axis=0).repeat(_PIXELS_A_PATCH, axis=1)
    small = resize(square, (len(labels), len(labels)))
    roots = np.sqrt(colour_histograms(small, labels[None], _BINS))
    # Not a matrix product, whose rounding would depend on the number of threads.
    colours = np.einsum("pb,tb->pt", roots, _directions())
    return replace(encoded, parts=np.hstack([_scaled(encoded.parts), _scaled(colours)]))


def _scaled(vectors: Vectors) -> Vectors:
    # The sign of a normal value is, on average, sqrt(2 / pi) times that value.
    return math.sqrt(2 / math.pi * vectors.shape[1]) * unit(vectors)


@cache
def _directions() -> Vectors:
    """Histograms that are alike lie on the same side of most of these."""
    # NumPy promises that this generator's stream never changes, so machines agree.
    directions = np.random.RandomState(0).standard_normal((COLOUR_TERMS, math.prod(_BINS)))
    return np.asarray(directions - directions.mean(axis=1, keepdims=True), np.float32)
