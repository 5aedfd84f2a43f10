import numpy as np
import pytest

from shotseek.describe.meaning import HUBNESS, Meaning, picture_vector
from shotseek.describe.parts import COLOUR_TERMS, encode_parts
from shotseek.encoder.siglip import Encoder
from tiny_model import write_checkpoint


@pytest.fixture
def pictures():
    random = np.random.default_rng(0)
    return [random.integers(0, 256, (h, w, 3), np.uint8) for h, w in [(90, 160), (1, 1), (300, 7)]]


def test_a_picture_is_described_the_same_alone_in_a_batch_and_as_a_query(tiny_model, pictures):
    meaning = Meaning(Encoder.load(tiny_model))
    together = meaning(pictures)
    for row, picture in enumerate(pictures):
        for name, alone in meaning([picture]).items():
            np.testing.assert_array_equal(alone[0], together[name][row])
        assert picture_vector(meaning.encoder, picture) @ together["meaning"][row] > 0.99999


def test_hubness_is_higher_for_a_picture_that_the_phrases_are_near(
    tiny_model, pictures, monkeypatch
):
    meaning = Meaning(Encoder.load(tiny_model))
    vectors = meaning(pictures)["meaning"]
    monkeypatch.setattr(Encoder, "phrases", lambda _: np.repeat(vectors[:2], [50, 1], axis=0))
    assert meaning(pictures)[HUBNESS].argmax() == 0


def test_other_weights_make_another_recipe(tiny_model, tmp_path):
    other = write_checkpoint(tmp_path, seed=1)
    assert Meaning(Encoder.load(other)).recipe != Meaning(Encoder.load(tiny_model)).recipe


def test_patches_that_look_different_stay_in_different_parts(tiny_model):
    picture = np.zeros((64, 64, 3), np.uint8)
    picture[:32, :, 0] = picture[32:, :, 1] = 255
    parted = encode_parts(Encoder.load(tiny_model), picture, every_core=False)
    upper, lower = map(set, np.split(parted.owners, 2))
    assert not upper & lower
    assert upper | lower == set(range(len(parted.parts)))
    assert len(parted.parts) < 0.6 * len(parted.owners)


def test_the_last_signs_of_a_part_follow_its_colours(tiny_model):
    def signs(colour):
        picture = np.full((64, 64, 3), colour, np.uint8)
        parts = encode_parts(Encoder.load(tiny_model), picture, every_core=False).parts
        return parts[0, -COLOUR_TERMS:] > 0

    red, darker, blue = map(signs, [(200, 30, 30), (190, 30, 28), (30, 30, 200)])
    assert np.mean(red == darker) > 0.85
    assert np.mean(red == blue) < 0.7
