"""Pictures and words as vectors in one space."""

import os
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shotseek.encoder import runtime
from shotseek.encoder.cache import converted
from shotseek.encoder.converted import EMBEDDINGS, PHRASES, Converted
from shotseek.encoder.weights import VOCABULARY, Progress
from shotseek.values.pictures import RGB

Vectors = NDArray[np.float32]

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Encoded:
    vector: Vectors
    """The whole picture, at unit length, in the space that words share."""
    parts: Vectors
    """A vector for each group of patches that look alike, in a space of their own."""
    owners: NDArray[np.int64]
    """For each patch, row by row, its part."""


@dataclass(frozen=True)
class Encoder:
    """Light, picklable and thread-safe. Each tower opens when it is first used.

    Every picture and text runs alone. Its 8-bit ranges are then its own, so its vector never
    depends on what else is being encoded.
    """

    model: Converted

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str] | None = None,
        progress: Progress | None = None,
        download: bool = True,
    ) -> Self:
        """The checkpoint in `folder`, or the default model. `progress` hears of slow steps."""
        source = None if folder is None else Path(folder)
        return cls(converted(source, progress or (lambda _: None), download=download))

    @property
    def digest(self) -> str:
        """Names the published weights."""
        return self.model.facts.digest

    @property
    def dimensions(self) -> int:
        return self.model.facts.dimensions

    @property
    def side(self) -> int:
        """Pixels along the side of the square pictures that `picture` takes."""
        return self.model.facts.grid * self.model.facts.patch

    def texts(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text. Words past about the fiftieth are not read."""
        embeddings = np.load(self.model.folder / EMBEDDINGS, mmap_mode="r")
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for row, text in enumerate(texts):
            tokens = embeddings[self._token_ids(text)].astype(np.float32)[None]
            (vectors[row],) = runtime.run(
                self.model.graph("text"), {"tokens": tokens}, every_core=True
            )
        return unit(vectors)

    def phrases(self) -> Vectors:
        """The vectors of a few hundred everyday descriptions of footage."""
        vectors: Vectors = np.load(self.model.folder / PHRASES)
        return vectors

    def picture(self, square: RGB, *, every_core: bool) -> Encoded:
        """A lone query wants `every_core`. Threads that work side by side do not."""
        grid, patch = self.model.facts.grid, self.model.facts.patch
        patches = square.reshape(grid, patch, grid, -1).swapaxes(1, 2).reshape(1, grid**2, -1)
        inputs = {"patches": patches / np.float32(127.5) - 1}
        vector, parts, owners = runtime.run(
            self.model.graph("vision"), inputs, every_core=every_core
        )
        return Encoded(unit(vector), parts, owners)

    def _token_ids(self, text: str) -> list[int]:
        vocabulary = _vocabulary(self.model.folder / VOCABULARY)
        length = self.model.facts.text_length
        ids: list[int] = vocabulary.encode(canonical(text))[: length - 1]
        return ids + [vocabulary.eos_id()] * (length - len(ids))


def canonical(text: str) -> str:
    """The text as SigLIP was trained to read it: lower case, with no punctuation."""
    # A command line in another encoding arrives with lone surrogates.
    readable = text.encode(errors="ignore").decode()
    return " ".join(readable.lower().translate(_NO_PUNCTUATION).split())


def unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.maximum(lengths, np.float32(1e-12))


@cache
def _vocabulary(path: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=path.read_bytes())
