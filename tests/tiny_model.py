"""A tiny SigLIP checkpoint with random weights, laid out as the model hub lays out real ones."""

import io
import json
import string
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

WIDTH, LAYERS, HEADS, PATCH, GRID, TEXT_LENGTH = 64, 6, 2, 8, 8, 32


def write_checkpoint(folder: Path, seed: int = 0) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    vocabulary = _vocabulary()
    words = SentencePieceProcessor(model_proto=vocabulary).vocab_size()
    tower = {
        "hidden_size": WIDTH,
        "intermediate_size": 2 * WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
    }
    config = {
        "model_type": "siglip",
        "text_config": tower | {"vocab_size": words, "max_position_embeddings": TEXT_LENGTH},
        "vision_config": tower | {"patch_size": PATCH, "image_size": PATCH * GRID},
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "spiece.model").write_bytes(vocabulary)
    save_file(_tensors(words, np.random.default_rng(seed)), folder / "model.safetensors")
    return folder


def _vocabulary() -> bytes:
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter([string.ascii_lowercase, " ".join(string.digits)]),
        model_writer=model,
        model_type="char",
        normalization_rule_name="identity",
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    return model.getvalue()


def _tensors(words: int, random: np.random.Generator) -> dict[str, np.ndarray]:
    tensors = {}

    def add(name, *shape, spread, mean=0.0):
        tensors[name] = random.normal(mean, spread, shape).astype(np.float32)

    def linear(name, outputs, *inputs):
        add(f"{name}.weight", outputs, *inputs, spread=np.prod(inputs) ** -0.5)
        add(f"{name}.bias", outputs, spread=0.02)

    def norm(name):
        add(f"{name}.weight", WIDTH, spread=0.1, mean=1.0)
        add(f"{name}.bias", WIDTH, spread=0.02)

    def mlp(name):
        linear(f"{name}.fc1", 2 * WIDTH, WIDTH)
        linear(f"{name}.fc2", WIDTH, 2 * WIDTH)

    for tower in ("text_model", "vision_model"):
        for layer in range(LAYERS):
            name = f"{tower}.encoder.layers.{layer}"
            norm(f"{name}.layer_norm1")
            norm(f"{name}.layer_norm2")
            mlp(f"{name}.mlp")
            for part in ("q", "k", "v", "out"):
                linear(f"{name}.self_attn.{part}_proj", WIDTH, WIDTH)
    add("text_model.embeddings.token_embedding.weight", words, WIDTH, spread=1.0)
    add("text_model.embeddings.position_embedding.weight", TEXT_LENGTH, WIDTH, spread=0.1)
    norm("text_model.final_layer_norm")
    linear("text_model.head", WIDTH, WIDTH)
    linear("vision_model.embeddings.patch_embedding", WIDTH, 3, PATCH, PATCH)
    add("vision_model.embeddings.position_embedding.weight", GRID**2, WIDTH, spread=0.1)
    norm("vision_model.post_layernorm")
    add("vision_model.head.probe", 1, 1, WIDTH, spread=1.0)
    add("vision_model.head.attention.in_proj_weight", 3 * WIDTH, WIDTH, spread=WIDTH**-0.5)
    add("vision_model.head.attention.in_proj_bias", 3 * WIDTH, spread=0.02)
    linear("vision_model.head.attention.out_proj", WIDTH, WIDTH)
    norm("vision_model.head.layernorm")
    mlp("vision_model.head.mlp")
    add("logit_scale", 1, spread=0.0, mean=2.3)
    add("logit_bias", 1, spread=0.0, mean=-10.0)
    return tensors
