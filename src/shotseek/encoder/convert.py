"""Turns a published checkpoint into the files that the encoder runs."""

import math
import shutil
from importlib.resources import files
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from shotseek.encoder import runtime, towers
from shotseek.encoder.checkpoint import Checkpoint
from shotseek.encoder.converted import EMBEDDINGS, PHRASES, Converted, Facts
from shotseek.encoder.graph import Graph
from shotseek.encoder.siglip import Encoder
from shotseek.encoder.weights import REMEDY, VOCABULARY
from shotseek.errors import ModelMissing


def convert(source: Path, digest: str, target: Path, *, for_gpu: bool) -> None:
    try:
        checkpoint = Checkpoint(source)
        model = Converted(target, _facts(checkpoint, digest, for_gpu))
        _write_towers(checkpoint, model)
        _write_phrases(model)
    except (SafetensorError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise ModelMissing(
            f"{source} holds no SigLIP checkpoint that can be read ({error}). {REMEDY}"
        ) from error
    model.write_manifest()


def _facts(checkpoint: Checkpoint, digest: str, for_gpu: bool) -> Facts:
    kernels = checkpoint.tensor("vision_model.embeddings.patch_embedding.weight")
    patches = len(checkpoint.tensor("vision_model.embeddings.position_embedding.weight"))
    length = len(checkpoint.tensor("text_model.embeddings.position_embedding.weight"))
    return Facts(digest, len(kernels), kernels.shape[-1], math.isqrt(patches), length, for_gpu)


def _write_towers(checkpoint: Checkpoint, model: Converted) -> None:
    shutil.copyfile(checkpoint.folder / VOCABULARY, model.folder / VOCABULARY)
    embeddings = checkpoint.tensor("text_model.embeddings.token_embedding.weight")
    np.save(model.folder / EMBEDDINGS, embeddings.astype(np.float16))
    towers.write_text(Graph(model.graph("text"), eight_bit=True), checkpoint)
    towers.write_vision(Graph(model.graph("vision"), eight_bit=True), checkpoint)
    if model.facts.for_gpu:
        # CUDA has no kernel for the 8-bit product.
        towers.write_vision(Graph(model.graph("vision-gpu"), eight_bit=False), checkpoint)


def _write_phrases(model: Converted) -> None:
    phrases = (files("shotseek.encoder") / "phrases.txt").read_text(encoding="utf-8").splitlines()
    try:
        np.save(model.folder / PHRASES, Encoder(model).texts(phrases))
    finally:
        # Windows cannot rename a folder while a file in it is mapped.
        runtime.close(model.graph("text"))
