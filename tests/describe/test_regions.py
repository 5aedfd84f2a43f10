import numpy as np
import pytest

from mosaics import mosaic
from shotseek.describe.regions import WORKING_PIXELS, describe_regions, segmented, share_inside


@pytest.mark.parametrize("shape", [(1, 1), (216, 384), (384, 216), (2, 384), (384, 1)])
def test_pictures_of_any_shape_are_described_at_about_one_area(shape):
    picture = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    working, labels = segmented(picture)
    assert labels[0].size == pytest.approx(WORKING_PIXELS, rel=0.12)
    regions = describe_regions(working, labels)
    assert regions.features["color"].shape == (labels.max() + 1, 64)
    assert regions.features["texture"].shape == (labels.max() + 1, 24)
    assert all(np.isfinite(rows).all() for rows in regions.features.values())


def test_the_share_inside_an_area_is_counted_in_pixels():
    labels = np.array([[[0, 0, 1, 1], [0, 0, 1, 2]]], np.int32)
    np.testing.assert_allclose(share_inside(labels, (0.25, 0, 0.5, 1)), [1 / 2, 2 / 3, 0])


@pytest.mark.parametrize("corner", [0, 0.5, 0.9999])
def test_an_area_under_one_pixel_still_holds_a_region_of_each_scale(corner):
    working, labels = segmented(mosaic(0))
    inside = describe_regions(working, labels).within(labels, (corner, corner, 1e-4, 1e-4))
    assert len(inside.weights) == 3
    assert inside.weights.min() > 0
