"""The `meaning` channel: a SigLIP vector for a picture, and codes for its parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shotseek.encoder.converted import FORMAT
from shotseek.encoder.siglip import Encoder, Tokens, Vectors
from shotseek.media.stills import resize
from shotseek.values.pictures import RGB


@dataclass(frozen=True)
class Meaning:
    encoder: Encoder

    @property
    def recipe(self) -> str:
        return f"siglip {self.encoder.digest} {FORMAT}"

    def __call__(self, pictures: Sequence[RGB]) -> dict[str, NDArray[Any]]:
        vectors = np.empty((len(pictures), self.encoder.dimensions), np.float32)
        for row, picture in enumerate(pictures):
            tokens = picture_tokens(self.encoder, picture, every_core=False)
            vectors[row] = _pool_whole(self.encoder, tokens)
        return {"meaning": vectors, "meaning.hubness": np.zeros(len(pictures), np.float32)}


def picture_vector(encoder: Encoder, picture: RGB) -> Vectors:
    """The unit vector of one query picture, computed on every core."""
    return _pool_whole(encoder, picture_tokens(encoder, picture, every_core=True))


def picture_tokens(encoder: Encoder, picture: RGB, *, every_core: bool) -> Tokens:
    return encoder.tokens(resize(picture, (encoder.side, encoder.side)), every_core=every_core)


def _pool_whole(encoder: Encoder, tokens: Tokens) -> Vectors:
    vector: Vectors = encoder.pool(tokens, np.ones((1, encoder.grid**2), np.float32))[0]
    return vector
