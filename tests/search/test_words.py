import numpy as np
import pytest
from skimage import data

from shotseek.describe.meaning import picture_vector
from shotseek.encoder.siglip import Encoder
from shotseek.errors import UsageError
from shotseek.search.words import WEAK_BELOW, words_vector


def test_punctuation_alone_is_no_query(tiny_model):
    with pytest.raises(UsageError, match="no words"):
        words_vector(Encoder.load(tiny_model), " ?! ")


def test_words_are_weak_unless_the_picture_shows_them():
    encoder = Encoder.load()
    pictures = np.stack([picture_vector(encoder, p) for p in (data.chelsea(), data.coffee())])
    words = np.stack([words_vector(encoder, text) for text in ("a cat", "an espresso", "a train")])
    assert (words @ pictures.T >= WEAK_BELOW).tolist() == [[1, 0], [0, 1], [0, 0]]
