"""The files of a converted model."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

FORMAT = 4
"""Raised whenever a conversion would give other vectors or other files."""

EMBEDDINGS = "embeddings.npy"
PHRASES = "phrases.npy"
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Facts:
    digest: str
    dimensions: int
    patch: int
    """Pixels along the side of a patch."""
    grid: int
    """Patches along the side of a picture."""
    text_length: int
    for_gpu: bool


@dataclass(frozen=True)
class Converted:
    folder: Path
    facts: Facts

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """None unless every file is there in full. Cache cleaners delete files one by one."""
        try:
            manifest = json.loads((folder / _MANIFEST).read_bytes())
            sizes = {name: (folder / name).stat().st_size for name in manifest["sizes"]}
        except (OSError, ValueError):
            return None
        return cls(folder, Facts(**manifest["facts"])) if sizes == manifest["sizes"] else None

    def write_manifest(self) -> None:
        sizes = {path.name: path.stat().st_size for path in self.folder.iterdir()}
        manifest = {"facts": asdict(self.facts), "sizes": sizes}
        (self.folder / _MANIFEST).write_text(json.dumps(manifest), encoding="utf-8")

    def graph(self, name: Literal["text", "vision", "vision-gpu"]) -> Path:
        return self.folder / f"{name}.onnx"
