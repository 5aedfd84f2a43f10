"""The real model, against the implementation that its authors publish."""

import numpy as np
import pytest
from skimage import data

from shotseek.arrays import unit
from shotseek.describe.meaning import picture_vector
from shotseek.encoder import weights
from shotseek.encoder.siglip import Encoder

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

PHOTOS = [data.astronaut(), data.chelsea(), data.coffee()]
TEXTS = ["An astronaut, smiling.", "a tabby cat", "café crème in a red cup"]


@pytest.fixture(scope="module")
def folder():
    return weights.from_hub(print, download=True)


@pytest.fixture(scope="module")
def reference(folder):
    model = transformers.SiglipModel.from_pretrained(folder)
    tokenizer = transformers.SiglipTokenizer(str(folder / weights.VOCABULARY))
    ids = tokenizer(TEXTS, padding="max_length", return_tensors="pt").input_ids
    pixels = transformers.SiglipImageProcessorPil()(PHOTOS, return_tensors="pt").pixel_values
    with torch.inference_mode():
        return model(input_ids=ids, pixel_values=pixels)


def cosines(ours, theirs):
    return np.vecdot(np.asarray(ours), unit(theirs.numpy()))


def test_texts_agree(reference):
    assert cosines(Encoder.load().texts(TEXTS), reference.text_embeds).min() > 0.99


def test_pictures_agree_and_answer_their_own_words(reference):
    encoder = Encoder.load()
    vectors = np.stack([picture_vector(encoder, photo) for photo in PHOTOS])
    assert cosines(vectors, reference.image_embeds).min() > 0.98
    assert list((encoder.texts(TEXTS) @ vectors.T).argmax(axis=1)) == [0, 1, 2]
