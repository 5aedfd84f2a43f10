import numpy as np
import pytest
from skimage import data
from skimage.measure import label
from skimage.segmentation import felzenszwalb
from sklearn.metrics import adjusted_rand_score

from shotseek.vision.segmentation import segment

SCALES, MIN_SIZES = (30, 100, 300), (20, 40, 80)


@pytest.mark.parametrize("photo", [data.astronaut, data.chelsea, data.coffee])
def test_each_scale_gives_the_partition_of_scikit_image(photo):
    picture = photo()[::3, ::3]
    for labels, scale, min_size in zip(
        segment(picture, SCALES, MIN_SIZES), SCALES, MIN_SIZES, strict=True
    ):
        expected = felzenszwalb(picture, scale, sigma=0.8, min_size=min_size)
        assert adjusted_rand_score(expected.ravel(), labels.ravel()) > 0.99


@pytest.mark.parametrize("seed", range(20))
def test_regions_are_connected_large_enough_and_numbered_on_across_scales(seed):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, 40, 2)
    # Black beside white gives the heaviest edges that the sort must hold.
    picture = rng.choice(np.array([0, 128, 255], np.uint8), (height, width, 3))
    labels = segment(picture, SCALES, (5, 10, 20))
    assert np.array_equal(np.unique(labels), np.arange(labels.max() + 1))
    assert (labels.min(axis=(1, 2))[1:] == labels.max(axis=(1, 2))[:-1] + 1).all()
    for scale, min_size in zip(labels, (5, 10, 20), strict=True):
        sizes = np.unique(scale, return_counts=True)[1]
        assert sizes.min() >= min(min_size, height * width)
        assert label(scale + 1, connectivity=2).max() == len(sizes)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (30, 40)])
def test_a_flat_picture_is_one_region_at_each_scale(shape):
    labels = segment(np.full((*shape, 3), 77, np.uint8), SCALES, MIN_SIZES)
    assert [np.unique(scale).tolist() for scale in labels] == [[0], [1], [2]]
