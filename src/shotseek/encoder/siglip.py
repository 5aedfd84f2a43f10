"""Pictures and words as vectors in one space."""

import os
import string
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from shotseek.arrays import Floats, unit
from shotseek.encoder import runtime
from shotseek.encoder.cache import converted
from shotseek.encoder.converted import EMBEDDINGS, PHRASES, Converted
from shotseek.encoder.weights import VOCABULARY, Progress
from shotseek.values.pictures import RGB

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)


@dataclass(frozen=True)
class Encoded:
    vector: Floats
    """The whole picture, at unit length, in the space that words share."""
    patches: Floats
    """A vector for each patch, row by row, in a space of their own."""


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

    def texts(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text. Words past about the fiftieth are not read."""
        embeddings = np.load(self.model.folder / EMBEDDINGS, mmap_mode="r")
        run = runtime.on_cpu(self.model.graph("text"), every_core=True)
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for row, text in enumerate(texts):
            tokens = embeddings[self._token_ids(text)].astype(np.float32)
            (vectors[row],) = run({"tokens": tokens[None]})
        return unit(vectors)

    def phrases(self) -> Floats:
        """The vectors of a few hundred everyday descriptions of footage."""
        vectors: Floats = np.load(self.model.folder / PHRASES)
        return vectors

    def picture(self, square: RGB, *, every_core: bool) -> Encoded:
        """A lone query wants `every_core`. Threads that index side by side share any GPU."""
        graph = self.model.graph("vision")
        if self.model.facts.for_gpu and not every_core:
            trial = self._inputs(_test_card(self.side))
            run = runtime.on_gpu(self.model.graph("vision-gpu"), graph, trial)
        else:
            run = runtime.on_cpu(graph, every_core=every_core)
        vector, patches = run(self._inputs(square))
        return Encoded(unit(vector), patches)

    def _inputs(self, square: RGB) -> runtime.Inputs:
        grid, patch = self.model.facts.grid, self.model.facts.patch
        patches = square.reshape(grid, patch, grid, -1).swapaxes(1, 2).reshape(1, grid**2, -1)
        return {"pixels": patches / np.float32(127.5) - 1}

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


@cache
def _test_card(side: int) -> RGB:
    y, x = np.mgrid[:side, :side] * 255 // side
    disc = 255 * (np.hypot(x - 100, y - 140) < 60)
    return np.stack([x, y, disc], axis=-1).astype(np.uint8)


@cache
def _vocabulary(path: Path) -> Any:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=path.read_bytes())
