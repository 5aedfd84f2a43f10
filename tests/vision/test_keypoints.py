import numpy as np
import pytest
from skimage import data

from shotseek.media.stills import resize
from shotseek.vision.keypoints import agreeing_matches, salient_points

FACE = data.astronaut()[:256, 100:356]


def pasted(patch, x, y):
    picture = resize(data.coffee(), (384, 256))
    picture[y : y + len(patch), x : x + patch.shape[1]] = patch
    return salient_points(picture)


@pytest.mark.parametrize("sigma", [2, 4, 8])
def test_a_blob_is_found_where_it_is_and_at_about_its_size(sigma):
    y, x = np.mgrid[:128, :192]
    blob = 200 * np.exp(-((x - 120) ** 2 + (y - 48) ** 2) / (2 * sigma**2))
    points = salient_points(np.repeat(blob[..., None], 3, axis=2).astype(np.uint8))
    nearest = np.abs(points.places * (192, 128) - (120, 48)).sum(axis=1).argmin()
    np.testing.assert_allclose(points.places[nearest] * (192, 128), (120, 48), atol=1)
    assert points.sizes[nearest, 0] * 192 == pytest.approx(sigma, rel=0.3)


@pytest.mark.parametrize("side", [96, 128, 200])
def test_a_thing_is_recognised_moved_and_resized_on_another_background(side):
    wanted = salient_points(resize(FACE, (128, 128)))
    assert agreeing_matches(wanted, pasted(resize(FACE, (side, side)), 150, 30)) >= 8
    assert agreeing_matches(wanted, pasted(resize(data.chelsea(), (side, side)), 150, 30)) <= 2


def test_matches_that_disagree_on_the_place_do_not_add_up():
    face = resize(FACE, (192, 192))
    tiles = face.reshape(3, 64, 3, 64, 3)[::-1, :, ::-1].reshape(192, 192, 3)
    wanted = salient_points(face)
    whole, shuffled = (agreeing_matches(wanted, pasted(p, 64, 32)) for p in (face, tiles))
    assert shuffled < whole / 4


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (300, 3), (64, 64)])
def test_a_flat_or_tiny_picture_has_no_points_and_matches_nothing(shape):
    none, some = salient_points(np.full((*shape, 3), 90, np.uint8)), salient_points(FACE)
    assert len(none.places) == agreeing_matches(none, some) == agreeing_matches(some, none) == 0
