import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

import takes
from shotseek.vision.alignment import Detail, align
from shotseek.vision.bars import picture_windows
from shotseek.vision.mismatch import lean, mismatches
from shotseek.vision.spectrum import MIRROR, WHOLE, compose, invert, sample, spectrum

DETAIL = Detail(size=64, blur=0.0105)


def spectrum_of(picture):
    return spectrum(picture[..., 1], DETAIL.terms)


def test_sampling_a_spectrum_is_a_gaussian_blur():
    luma = takes.backdrop(1, (64, 64))[..., 1]
    expected = gaussian_filter(luma.astype(float), 2, mode="reflect")
    assert sample(spectrum(luma, 64), WHOLE, 64, 2 / 64) == pytest.approx(expected, abs=0.1)
    assert sample(spectrum(luma, 64), MIRROR, 64, 2 / 64) == pytest.approx(
        expected[:, ::-1], abs=0.1
    )


def test_a_window_composed_with_its_inverse_is_the_whole():
    windows = np.random.default_rng(0).uniform(0.2, 1, (50, 2, 2)) * [[1, 1], [1, -1]]
    assert np.allclose(compose(windows, invert(windows)), WHOLE)


@pytest.mark.parametrize("seed", range(8))
def test_alignment_recovers_a_crop_through_a_grade_and_a_logo(seed):
    chance = np.random.default_rng(seed)
    left, right = chance.integers(0, 26, 2) / 256
    top, bottom = chance.integers(0, 20, 2) / 192
    source = takes.backdrop(seed)
    copy = takes.branded(takes.graded(takes.cropped(source, left, top, right, bottom)))
    window = np.array([(top, 1 - top - bottom), (left, 1 - left - right)], np.float32)
    start = window + chance.uniform(-0.015, 0.015, (2, 2)).astype(np.float32)
    fit = align(DETAIL.view(spectrum_of(copy)), spectrum_of(source), start, DETAIL, steps=6)
    assert fit.windows[0] == pytest.approx(window, abs=0.002)
    assert mismatches(fit)[0] < 0.15


def test_a_thing_in_another_place_is_a_mismatch():
    copy = DETAIL.view(spectrum_of(takes.shot(1, 3, take=1)))
    assert mismatches(align(copy, spectrum_of(takes.shot(1, 3)), WHOLE, DETAIL, steps=2))[0] > 0.6


def test_only_a_picture_with_grain_of_its_own_leans_to_other_frames():
    chance = np.random.default_rng(0)
    grain = chance.normal(0, 6, (7, 192, 256, 1))
    *frames, retake = (takes.backdrop(1) + grain[:6]).clip(0, 255).astype(np.uint8)
    noisy_copy = (frames[0] + grain[6]).clip(0, 255).astype(np.uint8)
    leans = []
    for picture in (noisy_copy, retake):
        view = DETAIL.view(spectrum_of(picture))
        fit = align(view, spectrum_of(np.array(frames)), WHOLE, DETAIL, steps=0)
        leans.append(lean(fit, 0, [1, 2, 3, 4]))
    assert leans == pytest.approx([0, 0.8], abs=0.2)


def test_bars_are_found_behind_a_logo_and_a_subtitle():
    picture = takes.subtitled(takes.branded(takes.letterboxed(takes.backdrop(1))))
    expected = np.array([(40 / 272, 192 / 272), (0, 1)])
    assert picture_windows(picture[..., 1])[-1] == pytest.approx(expected, abs=0.01)
