import numpy as np
import pytest

from shotseek.describe.blank import Blank, is_blank
from shotseek.media.stills import pack, unpack
from videos import scene


def flat(color):
    return np.full((216, 384, 3), color, np.uint8)


@pytest.mark.parametrize("color", [(0, 0, 0), (255, 255, 255), (0, 0, 200)])
def test_one_colour_is_blank_even_with_sensor_noise(color):
    noisy = flat(color) + np.random.default_rng(0).normal(0, 3, (216, 384, 1))
    assert is_blank(unpack(pack(noisy.clip(0, 255).astype(np.uint8))))


def test_a_small_bird_in_an_empty_sky_is_not_blank():
    sky = flat((150, 180, 230))
    sky[101:104, 50:55] = 40
    assert not is_blank(sky)


def test_a_dark_scene_is_not_blank():
    assert Blank()([scene(1) // 10, flat(0)])["blank"].tolist() == [0, 1]
