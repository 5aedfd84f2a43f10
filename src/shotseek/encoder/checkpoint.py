"""A SigLIP checkpoint as the model hub lays it out."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from safetensors import safe_open

from shotseek.arrays import Floats
from shotseek.encoder.weights import CONFIG, TENSORS

Tower = Literal["vision", "text"]


@dataclass(frozen=True)
class Linear:
    """The map `x @ weight + bias`."""

    weight: Floats
    bias: Floats


@dataclass(frozen=True)
class Shape:
    width: int
    layers: int
    heads: int
    epsilon: float


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._config = json.loads((folder / CONFIG).read_text(encoding="utf-8"))

    def tensor(self, name: str) -> Floats:
        # Opened for each tensor: one long-lived mapping would keep the whole file resident.
        with safe_open(self.folder / TENSORS, framework="numpy") as tensors:
            return np.asarray(tensors.get_tensor(name), np.float32)

    def linear(self, name: str) -> Linear:
        return Linear(self.tensor(f"{name}.weight").T, self.tensor(f"{name}.bias"))

    def shape(self, tower: Tower) -> Shape:
        # A config leaves out the values that equal those of the base model.
        config = self._config[f"{tower}_config"]
        return Shape(
            width=config.get("hidden_size", 768),
            layers=config.get("num_hidden_layers", 12),
            heads=config.get("num_attention_heads", 12),
            epsilon=config.get("layer_norm_eps", 1e-6),
        )
