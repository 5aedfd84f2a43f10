"""The transformer layer that both towers repeat."""

import numpy as np

from shotseek.encoder.checkpoint import Checkpoint, Linear, Tower
from shotseek.encoder.graph import FUSED, Graph


class Blocks:
    def __init__(self, graph: Graph, checkpoint: Checkpoint, tower: Tower) -> None:
        self.shape = checkpoint.shape(tower)
        self._graph = graph
        self._checkpoint = checkpoint
        self._tower = f"{tower}_model"

    def normalise(self, name: str, x: str) -> str:
        gain = self._checkpoint.tensor(f"{self._tower}.{name}.weight")
        bias = self._checkpoint.tensor(f"{self._tower}.{name}.bias")
        return self._graph.op("LayerNormalization", x, gain, bias, epsilon=self.shape.epsilon)

    def activate(self, x: str) -> str:
        return self._graph.op("FastGelu", x, domain=FUSED)

    def attend(self, layer: int, x: str) -> str:
        graph = self._graph
        maps = [self._weights(layer, f"self_attn.{letter}_proj") for letter in "qkv"]
        joined = Linear(np.hstack([m.weight for m in maps]), np.hstack([m.bias for m in maps]))
        y = self.normalise(f"encoder.layers.{layer}.layer_norm1", x)
        qkv = graph.ops(3, "Split", graph.linear(y, joined), axis=-1, num_outputs=3)
        y = graph.op("MultiHeadAttention", *qkv, num_heads=self.shape.heads, domain=FUSED)
        y = graph.linear(y, self._weights(layer, "self_attn.out_proj"))
        return graph.op("Add", x, y)

    def feed_forward(self, layer: int, x: str) -> str:
        y = self.normalise(f"encoder.layers.{layer}.layer_norm2", x)
        y = self._graph.linear(y, self._weights(layer, "mlp.fc1"))
        y = self._graph.linear(self.activate(y), self._weights(layer, "mlp.fc2"))
        return self._graph.op("Add", x, y)

    def _weights(self, layer: int, name: str) -> Linear:
        return self._checkpoint.linear(f"{self._tower}.encoder.layers.{layer}.{name}")
