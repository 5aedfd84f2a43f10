import numpy as np
import pytest
from scipy.signal import fftconvolve
from skimage import data
from skimage.color import rgb2gray
from skimage.filters import gabor_kernel

from shotseek.vision.gabor import FREQUENCIES, gabor_energies

WHOLE = np.zeros((1, 96, 128), np.int32)


@pytest.mark.parametrize("scale", range(4))
@pytest.mark.parametrize("orientation", range(6))
def test_a_grating_excites_the_filter_of_its_frequency_and_direction(scale, orientation):
    y, x = np.mgrid[:96, :128]
    angle = orientation * np.pi / 6
    wave = np.cos(2 * np.pi * FREQUENCIES[scale] * (x * np.cos(angle) + y * np.sin(angle)))
    picture = np.repeat(np.rint(128 + 100 * wave)[..., None], 3, axis=2).astype(np.uint8)
    (energies,) = gabor_energies(picture, WHOLE)
    assert energies.argmax() == 6 * scale + orientation
    # A filter of unit gain passes half of the amplitude; the borders lose a little.
    assert 0.7 * 50**2 < energies.max() < 1.05 * 50**2


def test_region_energies_agree_with_scikit_image_kernels_at_full_size():
    picture = data.astronaut()[:384:3, :384:3]
    y, x = np.mgrid[:128, :128]
    labels = (y // 64 * 2 + x // 64)[None].astype(np.int32)
    grey = 255 * (rgb2gray(picture) - rgb2gray(picture).mean())
    expected = np.empty((4, 24))
    for column in range(24):
        kernel = gabor_kernel(FREQUENCIES[column // 6], column % 6 * np.pi / 6, n_stds=5)
        padded = np.pad(grey, [(side // 2,) * 2 for side in kernel.shape], "symmetric")
        energy = np.abs(fftconvolve(padded, kernel, "valid")) ** 2
        expected[:, column] = np.bincount(labels.ravel(), energy.ravel()) / 64**2
    error = np.abs(np.sqrt(gabor_energies(picture, labels) / expected) - 1)
    assert error.mean() < 0.02
    assert error.max() < 0.1


@pytest.mark.parametrize("shape", [(1, 1), (7, 33), (96, 128)])
def test_a_flat_picture_of_any_size_has_no_energy(shape):
    picture = np.full((*shape, 3), 200, np.uint8)
    assert gabor_energies(picture, np.zeros((1, *shape), np.int32)).max() < 1e-6
