"""Turns a published checkpoint into the files that the encoder runs."""

import json
import math
import shutil
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from shotseek.encoder import runtime, towers
from shotseek.encoder.checkpoint import Checkpoint
from shotseek.encoder.converted import EMBEDDINGS, FACTS, PHRASES, Converted, Facts
from shotseek.encoder.graph import Graph
from shotseek.encoder.siglip import Encoder
from shotseek.encoder.weights import REMEDY, VOCABULARY
from shotseek.errors import ModelMissing

# Merging in the first half of the tower costs far more recall than it saves time.
MERGES = {0.6: 0.52, 0.75: 0.6}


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
    towers.write_vision(Graph(model.graph("vision"), eight_bit=eight_bit), checkpoint, MERGES)
    phrases = (files("shotseek.encoder") / "phrases.txt").read_text(encoding="utf-8").splitlines()
    try:
        np.save(target / PHRASES, Encoder(model).texts(phrases))
    finally:
        # Windows cannot rename a folder while a file in it is mapped.
        runtime.close(model.graph("text"))
