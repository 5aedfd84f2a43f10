"""Token merging inside the graph, after Bolya et al. 2023."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from shotseek.encoder.graph import Graph, Operand, ints


@dataclass(frozen=True)
class Groups:
    """How the patches are shared among the tokens."""

    count: int
    owners: Operand
    """For each patch, its token."""
    sizes: Operand
    """For each token, its number of patches, as a row."""
    attention_bias: str = ""
    """Makes a token draw as much attention as its patches would have."""

    @classmethod
    def of_single_patches(cls, count: int) -> Self:
        return cls(count, np.arange(count, dtype=np.int64), np.ones((1, count), np.float32))


def merge(graph: Graph, x: str, groups: Groups, count: int) -> tuple[str, Groups]:
    """Average tokens into their closest matches until `count` are left: at least half of them."""
    op = graph.op
    order = np.arange(groups.count, dtype=np.int64)
    movers, anchors = order[1::2], order[::2]
    directions = op("LpNormalization", op("Squeeze", x, ints(0)))
    likeness = op(
        "Gemm", op("Gather", directions, movers), op("Gather", directions, anchors), transB=1
    )
    best = op("ReduceMax", likeness, ints(1), keepdims=0)
    _, staying = graph.ops(2, "TopK", best, ints(count - len(anchors)), largest=0)
    places = op("ArgMax", likeness, axis=1, keepdims=0)
    places = op("ScatterElements", places, staying, order[len(anchors) : count])
    places = op("Concat", order[: len(anchors)], places, axis=0)
    places = op("Gather", places, np.argsort(np.concatenate([anchors, movers])).astype(np.int64))

    members = op("Equal", order[:count, None], places)
    weights = op("Where", members, groups.sizes, np.zeros(1, np.float32))
    sizes = op("ReduceSum", weights, ints(1))
    x = op("MatMul", op("Div", weights, sizes), x)
    sizes = op("Reshape", sizes, ints(1, count))
    bias = op("Expand", op("Log", sizes), ints(1, 1, count, count))
    return x, Groups(count, op("Gather", places, groups.owners), sizes, bias)
