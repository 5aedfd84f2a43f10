"""Turns a published checkpoint into the files that the encoder runs."""

import json
import math
import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from shotseek.encoder import towers
from shotseek.encoder.checkpoint import Checkpoint
from shotseek.encoder.converted import EMBEDDINGS, FACTS, Converted, Facts
from shotseek.encoder.graph import Graph
from shotseek.encoder.weights import REMEDY, VOCABULARY
from shotseek.errors import ModelMissing

KEPT_TOKENS: dict[int, float] = {}


def convert(source: Path, target: Path, *, eight_bit: bool) -> None:
    try:
        _write(Checkpoint(source), target, eight_bit)
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise ModelMissing(
            f"{source} holds no SigLIP checkpoint that can be read ({error}). {REMEDY}"
        ) from error


def _write(checkpoint: Checkpoint, target: Path, eight_bit: bool) -> None:
    kernels = checkpoint.tensor("vision_model.embeddings.patch_embedding.weight")
    facts = Facts(
        digest=checkpoint.digest(),
        dimensions=len(kernels),
        patch=kernels.shape[-1],
        grid=math.isqrt(
            len(checkpoint.tensor("vision_model.embeddings.position_embedding.weight"))
        ),
        text_length=len(checkpoint.tensor("text_model.embeddings.position_embedding.weight")),
    )
    (target / FACTS).write_text(json.dumps(asdict(facts)), encoding="utf-8")
    shutil.copyfile(checkpoint.folder / VOCABULARY, target / VOCABULARY)
    embeddings = checkpoint.tensor("text_model.embeddings.token_embedding.weight")
    np.save(target / EMBEDDINGS, embeddings.astype(np.float16))

    model = Converted(target, facts)
    towers.write_text(Graph(model.graph("text"), eight_bit=eight_bit), checkpoint)
    towers.write_vision(Graph(model.graph("vision"), eight_bit=eight_bit), checkpoint, KEPT_TOKENS)
    towers.write_head(Graph(model.graph("head"), eight_bit=False), checkpoint)
