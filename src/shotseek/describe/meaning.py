"""The `meaning` channel: a SigLIP vector for a picture, and codes for its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.describe.parts import encode_parts
from shotseek.encoder.converted import FORMAT
from shotseek.encoder.siglip import Encoder
from shotseek.values.pictures import RGB

HUBNESS = "meaning.hubness"
"""How well a picture answers words in general, to be taken from its cosine with any words."""
PARTS = "meaning.parts"
"""The signs of each part's vector, packed: (rows, parts, bytes)."""
OWNERS = "meaning.owners"
"""For each patch, row by row, its part: (rows, patches)."""

_NEAREST_PHRASES = 16
_HUBNESS_SHARE = 0.75


@dataclass(frozen=True)
class Meaning:
    encoder: Encoder

    @property
    def recipe(self) -> str:
        return f"siglip {self.encoder.digest} {FORMAT}"

    def __call__(self, pictures: Sequence[RGB]) -> dict[str, NDArray[Any]]:
        encoded = [encode_parts(self.encoder, picture, every_core=False) for picture in pictures]
        vectors = np.stack([item.vector for item in encoded])
        parts = np.stack([item.parts for item in encoded])
        owners = np.stack([item.owners for item in encoded])
        # Not a matrix product, whose rounding and threads would depend on the size of the batch.
        cosines = np.einsum("nd,pd->np", vectors, self.encoder.phrases())
        return {
            "meaning": vectors,
            HUBNESS: _HUBNESS_SHARE * np.sort(cosines)[:, -_NEAREST_PHRASES:].mean(axis=1),
            PARTS: np.packbits(parts > 0, axis=-1),
            OWNERS: owners.astype(np.min_scalar_type(parts.shape[1])),
        }


def picture_vector(encoder: Encoder, picture: RGB) -> Floats:
    """The unit vector of one query picture, computed on every core."""
    # A search by words reads this module, and should not wait for Pillow.
    from shotseek.media.stills import resize

    return encoder.picture(resize(picture, (encoder.side, encoder.side)), every_core=True).vector
