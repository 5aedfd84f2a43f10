import numpy as np
import pytest
from scipy.fft import dctn

from shotseek.vision.signature import (
    CODE_BYTES,
    MIRRORED_TERMS,
    PER_SECOND,
    signatures,
    stored_gists,
    thumbnails,
)
from takes import backdrop

LUMA = np.array([backdrop(seed, (160, 96))[..., 1] for seed in range(8)])


def test_an_hour_fits_in_three_megabytes():
    assert signatures(LUMA).shape == (8, CODE_BYTES)
    assert 3600 * PER_SECOND * (CODE_BYTES + 8) <= 3e6


def test_a_code_does_not_depend_on_its_batch():
    alone = np.concatenate([signatures(frame[None]) for frame in LUMA])
    assert np.abs(stored_gists(alone) - stored_gists(signatures(LUMA))).max() <= 1
    assert signatures(LUMA[:0]).shape == (0, CODE_BYTES)


def test_the_thumbnail_holds_the_lowest_frequencies():
    expected = dctn(LUMA.astype(float), axes=(1, 2))[:, 1:13, 1:13] / (160 * 96)
    stored = thumbnails(signatures(LUMA))[0][:, 1:13, 1:13]
    assert np.linalg.norm(stored - expected) < 0.1 * np.linalg.norm(expected)


def test_mirroring_turns_the_sign_of_the_odd_terms():
    gists, turned = (stored_gists(signatures(luma)) for luma in (LUMA, LUMA[..., ::-1]))
    assert np.abs(np.where(MIRRORED_TERMS, -gists, gists) - turned).max() <= 1


def test_bars_are_left_out_and_remembered():
    barred = signatures(np.pad(LUMA, ((0, 0), (0, 0), (40, 40))))
    likeness = stored_gists(barred) @ stored_gists(signatures(LUMA)).T / 127**2
    assert likeness.diagonal().min() > 0.98
    assert thumbnails(barred)[1][0] == pytest.approx(np.array([(0, 1), (1 / 6, 2 / 3)]), abs=0.01)


@pytest.mark.parametrize("level", [0, 16, 255])
def test_a_blank_frame_has_no_gist(level):
    assert not stored_gists(signatures(np.full((1, 96, 160), level, np.uint8))).any()


def test_the_starkest_pictures_do_not_overflow():
    stark = np.zeros((1, 96, 160), np.uint8)
    stark[..., 80:] = 255
    spectrum = thumbnails(signatures(stark))[0][0]
    assert spectrum[0, :2] == pytest.approx([127.5, -510 / np.pi], abs=2)
