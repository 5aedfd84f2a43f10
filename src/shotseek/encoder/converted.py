"""The files of a converted model."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

FORMAT = 2
"""Raised whenever a conversion would give other vectors or other files."""

FACTS = "facts.json"
EMBEDDINGS = "embeddings.npy"
PHRASES = "phrases.npy"

Part = Literal["text", "vision"]


@dataclass(frozen=True)
class Facts:
    digest: str
    dimensions: int
    patch: int
    """Pixels along the side of a patch."""
    grid: int
    """Patches along the side of a picture."""
    text_length: int


@dataclass(frozen=True)
class Converted:
    folder: Path
    facts: Facts

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(folder, Facts(**json.loads((folder / FACTS).read_text(encoding="utf-8"))))

    def graph(self, part: Part) -> Path:
        return self.folder / f"{part}.onnx"
