import numpy as np
import pytest

from shotseek.arrays import unit
from shotseek.describe.parts import Parted
from shotseek.search.probes import close_up, probes_inside


def test_any_box_lies_whole_in_its_close_up_and_gets_probes():
    random = np.random.default_rng(0)
    parted = Parted(np.ones(8), random.standard_normal((196, 16), np.float32), np.arange(196))
    for _ in range(300):
        size = random.integers(1, 200, 2)
        w, h = sides = np.ceil(size * random.random(2) ** 3).astype(int)
        x, y = random.integers(0, size - sides + 1)
        picture = np.zeros((size[1], size[0], 3), np.uint8)
        picture[y : y + h, x : x + w] = 1

        crop, area = close_up(picture, tuple(np.array([x, y, w, h]) / np.tile(size, 2)))

        x, y, w, h = np.rint(area * np.tile(crop.shape[1::-1], 2)).astype(int)
        assert crop[y : y + h, x : x + w].sum() == picture.sum()
        assert probes_inside(parted, area)[1].sum() == pytest.approx(1)


def test_probes_come_from_inside_the_box_and_its_middle_weighs_most():
    parted = Parted(np.ones(8), np.eye(64, dtype=np.float32), np.arange(64))
    probes, weights = probes_inside(parted, (4 / 8, 1 / 8, 3 / 8, 3 / 8))
    patches = unit(probes).argmax(axis=1)
    assert set(patches) == set(np.arange(64).reshape(8, 8)[1:4, 4:7].flat)
    assert patches[weights.argmax()] == 2 * 8 + 5
