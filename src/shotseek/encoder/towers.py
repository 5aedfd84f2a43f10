"""SigLIP's towers and pooling head (Zhai et al. 2023), written as ONNX graphs."""

from collections.abc import Mapping

import numpy as np

from shotseek.encoder.checkpoint import Checkpoint, Linear, Shape
from shotseek.encoder.graph import FUSED, Graph, ints
from shotseek.encoder.merging import Groups, merge


def write_text(graph: Graph, checkpoint: Checkpoint) -> None:
    """From the embedded tokens of one text to its vector."""
    shape = checkpoint.shape("text")
    positions = checkpoint.tensor("text_model.embeddings.position_embedding.weight")
    x = graph.op("Add", graph.input("tokens", np.float32, 1, *positions.shape), positions)
    for layer in range(shape.layers):
        name = f"text_model.encoder.layers.{layer}"
        x = _attend(graph, checkpoint, name, shape, x)
        if layer == shape.layers - 1:
            # Only the last position is read.
            x = graph.op("Gather", x, ints(-1), axis=1)
        x = _feed_forward(graph, checkpoint, f"{name}.layer_norm2", f"{name}.mlp", shape, x)
    x = _normalise(graph, checkpoint, "text_model.final_layer_norm", shape, x)
    x = graph.exact_linear(x, checkpoint.linear("text_model.head"))
    graph.save({"vector": graph.op("Reshape", x, ints(-1))})


def write_vision(graph: Graph, checkpoint: Checkpoint, kept: Mapping[int, float]) -> None:
    """From the patches of one picture to its tokens, and the token that holds each patch.

    `kept` gives, for some layers, the share of their tokens that is left after merging.
    """
    shape = checkpoint.shape("vision")
    kernels = checkpoint.tensor("vision_model.embeddings.patch_embedding.weight")
    positions = checkpoint.tensor("vision_model.embeddings.position_embedding.weight")
    bias = checkpoint.tensor("vision_model.embeddings.patch_embedding.bias")
    weight = kernels.transpose(2, 3, 1, 0).reshape(-1, shape.width)
    patches = graph.input("patches", np.float32, 1, len(positions), len(weight))
    x = graph.exact_linear(patches, Linear(weight, positions + bias))
    groups = Groups.of_single_patches(len(positions))
    for layer in range(shape.layers):
        name = f"vision_model.encoder.layers.{layer}"
        x = _attend(graph, checkpoint, name, shape, x, groups.attention_bias)
        if layer in kept:
            x, groups = merge(graph, x, groups, round(groups.count * kept[layer]))
        x = _feed_forward(graph, checkpoint, f"{name}.layer_norm2", f"{name}.mlp", shape, x)
    x = _normalise(graph, checkpoint, "vision_model.post_layernorm", shape, x)
    graph.save(
        {"tokens": graph.op("Squeeze", x, ints(0)), "owners": graph.op("Identity", groups.owners)}
    )


def write_head(graph: Graph, checkpoint: Checkpoint) -> None:
    """From tokens, and several sets of weights over them, to one vector for each set."""
    shape = checkpoint.shape("vision")
    name = "vision_model.head"
    tokens = graph.input("tokens", np.float32, "tokens", shape.width)
    masks = graph.input("masks", np.float32, "masks", "tokens")
    to_query, to_key, to_value = np.split(checkpoint.tensor(f"{name}.attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(checkpoint.tensor(f"{name}.attention.in_proj_bias"), 3)
    # The query is a constant, so each head's logit is one linear function of a token.
    query = to_query @ checkpoint.tensor(f"{name}.probe").ravel() + query_bias
    scaled = query[:, None] * to_key * (shape.width // shape.heads) ** -0.5
    to_logits = scaled.reshape(shape.heads, -1, shape.width).sum(axis=1)

    logits = graph.op("Gemm", to_logits, tokens, transB=1)
    logits = graph.op("Add", graph.op("Unsqueeze", logits, ints(1)), graph.op("Log", masks))
    values = graph.linear(tokens, Linear(to_value.T, value_bias))
    values = graph.op("Reshape", values, ints(0, shape.heads, -1))
    values = graph.op("Transpose", values, perm=[1, 0, 2])
    x = graph.op("MatMul", graph.op("Softmax", logits), values)
    x = graph.op("Reshape", graph.op("Transpose", x, perm=[1, 0, 2]), ints(0, -1))
    x = graph.linear(x, checkpoint.linear(f"{name}.attention.out_proj"))
    x = _feed_forward(graph, checkpoint, f"{name}.layernorm", f"{name}.mlp", shape, x)
    graph.save({"vectors": x})


def _normalise(graph: Graph, checkpoint: Checkpoint, name: str, shape: Shape, x: str) -> str:
    gain, bias = checkpoint.tensor(f"{name}.weight"), checkpoint.tensor(f"{name}.bias")
    return graph.op("LayerNormalization", x, gain, bias, epsilon=shape.epsilon)


def _attend(
    graph: Graph, checkpoint: Checkpoint, name: str, shape: Shape, x: str, bias: str = ""
) -> str:
    maps = [checkpoint.linear(f"{name}.self_attn.{letter}_proj") for letter in "qkv"]
    joined = Linear(np.hstack([m.weight for m in maps]), np.hstack([m.bias for m in maps]))
    y = graph.linear(_normalise(graph, checkpoint, f"{name}.layer_norm1", shape, x), joined)
    qkv = graph.ops(3, "Split", y, axis=-1, num_outputs=3)
    y = graph.op("MultiHeadAttention", *qkv, "", "", bias, num_heads=shape.heads, domain=FUSED)
    return graph.op("Add", x, graph.linear(y, checkpoint.linear(f"{name}.self_attn.out_proj")))


def _feed_forward(
    graph: Graph, checkpoint: Checkpoint, norm: str, name: str, shape: Shape, x: str
) -> str:
    y = _normalise(graph, checkpoint, norm, shape, x)
    y = graph.op("FastGelu", graph.linear(y, checkpoint.linear(f"{name}.fc1")), domain=FUSED)
    return graph.op("Add", x, graph.linear(y, checkpoint.linear(f"{name}.fc2")))
