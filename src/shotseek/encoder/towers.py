"""SigLIP's towers and pooling head (Zhai et al. 2023), written as ONNX graphs."""

import numpy as np

from shotseek.arrays import Floats
from shotseek.encoder.blocks import Blocks
from shotseek.encoder.checkpoint import Checkpoint, Linear
from shotseek.encoder.graph import Graph, ints

# Patches are described by the layers between these depths. Later tokens say more about the whole
# picture than about their own place in it, and earlier ones say little about what is there.
PATCH_DEPTHS = (0.5, 0.9)


def write_text(graph: Graph, checkpoint: Checkpoint) -> None:
    """From the embedded tokens of one text to its vector."""
    blocks = Blocks(graph, checkpoint, "text")
    positions = checkpoint.tensor("text_model.embeddings.position_embedding.weight")
    x = graph.op("Add", graph.input("tokens", np.float32, 1, *positions.shape), positions)
    for layer in range(blocks.shape.layers):
        x = blocks.attend(layer, x)
        if layer == blocks.shape.layers - 1:
            # Only the last position is read.
            x = graph.op("Gather", x, ints(-1), axis=1)
        x = blocks.feed_forward(layer, x)
    x = blocks.normalise("final_layer_norm", x)
    x = graph.exact_linear(x, checkpoint.linear("text_model.head"))
    graph.save({"vector": graph.op("Reshape", x, ints(-1))})


def write_vision(graph: Graph, checkpoint: Checkpoint) -> None:
    """From the pixels of one picture to its vector, and a vector for each patch."""
    blocks = Blocks(graph, checkpoint, "vision")
    layers, width = blocks.shape.layers, blocks.shape.width
    kernels = checkpoint.tensor("vision_model.embeddings.patch_embedding.weight")
    positions = checkpoint.tensor("vision_model.embeddings.position_embedding.weight")
    bias = checkpoint.tensor("vision_model.embeddings.patch_embedding.bias")
    weight = kernels.transpose(2, 3, 1, 0).reshape(-1, width)
    pixels = graph.input("pixels", np.float32, 1, len(positions), len(weight))
    x = graph.exact_linear(pixels, Linear(weight, positions + bias))

    first, last = (int(depth * layers) for depth in PATCH_DEPTHS)
    views = []
    for layer in range(layers):
        if first <= layer <= last:
            views.append(blocks.normalise(f"encoder.layers.{layer}.layer_norm1", x))
        x = blocks.feed_forward(layer, blocks.attend(layer, x))
    tokens = graph.op("Sum", *(graph.op("LpNormalization", view) for view in views))
    patches = graph.op("MatMul", graph.op("Squeeze", tokens, ints(0)), _turn(width))
    x = _pool(graph, checkpoint, blocks, blocks.normalise("post_layernorm", x))
    graph.save({"vector": graph.op("Reshape", x, ints(-1)), "patches": patches})


def _turn(width: int) -> Floats:
    """A fixed random rotation, less a third of its axes. After it every sign tells as much."""
    # NumPy promises that this generator's stream never changes, so machines agree.
    axes, triangle = np.linalg.qr(
        np.random.RandomState(0).standard_normal((width, width // 12 * 8))
    )
    return np.asarray(axes * np.sign(np.diag(triangle)), np.float32)


def _pool(graph: Graph, checkpoint: Checkpoint, blocks: Blocks, x: str) -> str:
    name, heads, width = "vision_model.head", blocks.shape.heads, blocks.shape.width
    to_query, to_key, to_value = np.split(checkpoint.tensor(f"{name}.attention.in_proj_weight"), 3)
    query_bias, _, value_bias = np.split(checkpoint.tensor(f"{name}.attention.in_proj_bias"), 3)
    # The query is a constant, so each head's logit is one linear function of a token.
    query = to_query @ checkpoint.tensor(f"{name}.probe").ravel() + query_bias
    to_logits = (query[:, None] * to_key).reshape(heads, -1, width).sum(axis=1)

    tokens = graph.op("Squeeze", x, ints(0))
    logits = graph.op("Gemm", to_logits, tokens, transB=1, alpha=(heads / width) ** 0.5)
    # Values are linear too, so they are taken of each head's mean token, not of every token.
    means = graph.op("Unsqueeze", graph.op("MatMul", graph.op("Softmax", logits), tokens), ints(1))
    x = graph.op("MatMul", means, to_value.reshape(heads, -1, width).transpose(0, 2, 1))
    x = graph.op("Add", graph.op("Reshape", x, ints(1, width)), value_bias)
    x = graph.exact_linear(x, checkpoint.linear(f"{name}.attention.out_proj"))
    y = graph.exact_linear(
        blocks.normalise("head.layernorm", x), checkpoint.linear(f"{name}.mlp.fc1")
    )
    y = graph.exact_linear(blocks.activate(y), checkpoint.linear(f"{name}.mlp.fc2"))
    return graph.op("Add", x, y)
