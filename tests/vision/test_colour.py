import numpy as np
import pytest
from skimage.color import rgb2hsv

from shotseek.vision.colour import HSV, HUE_SATURATION, colour_histograms

RNG = np.random.default_rng(0)
PICTURE = RNG.integers(0, 256, (40, 50, 3), np.uint8)
PICTURE[0, :4] = [(0, 0, 0), (255, 255, 255), (255, 0, 0), (255, 0, 1)]
LABELS = np.stack([RNG.integers(0, 3, (40, 50)), RNG.integers(3, 5, (40, 50))]).astype(np.int32)


def pixels_of(region):
    return rgb2hsv(PICTURE)[(region == LABELS).any(axis=0)]


@pytest.mark.parametrize("bins", [HSV, HUE_SATURATION])
def test_plain_bins_count_what_numpy_counts(bins):
    for region, found in enumerate(colour_histograms(PICTURE, LABELS, bins, interpolate=False)):
        pixels = np.minimum(pixels_of(region) + 1e-9, 1)
        expected, _ = np.histogramdd(pixels, bins, [(0, 1)] * 3)
        np.testing.assert_allclose(found, expected.ravel() / len(pixels), atol=1e-6)


def test_interpolated_bins_share_each_pixel_by_its_distance_from_them():
    for region, found in enumerate(colour_histograms(PICTURE, LABELS)):
        h, s, v = pixels_of(region).T[..., None]
        round_the_circle = (4 * h - np.arange(4) + 2) % 4 - 2
        shares = [
            np.maximum(1 - np.abs(distance), 0)
            for distance in (round_the_circle, 3 * s - np.arange(4), 3 * v - np.arange(4))
        ]
        expected = np.einsum("ph,ps,pv->hsv", *shares).ravel() / len(h)
        np.testing.assert_allclose(found, expected, atol=1e-5)
