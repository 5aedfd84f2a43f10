"""The 200 bytes by which a frame is recognised.

A signature describes the picture inside any black bars twice. Its gist is a short unit vector of
the middle, which survives a crop, and is what a search reads of every frame. Its thumbnail is the
picture's lowest frequencies, enough to align a query and to tell moments of one scene apart.
"""

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.vision.bars import even_bars
from shotseek.vision.spectrum import WHOLE, Windows, analysis, centres, compose, sample

PER_SECOND = 4
CODE_BYTES = 200
TERMS = 19
GIST_SIZE = 32

_FINE, _COARSE = 45, 236
_CODE = np.dtype(
    [
        ("gist", np.int8, GIST_SIZE),
        ("bars", np.uint8, 2),
        ("mean", np.uint8),
        ("scales", np.uint8, 2),
        ("fine", np.int8, _FINE),
        ("coarse", np.uint8, _COARSE // 2),
    ]
)

# Frequencies from low to high, without the constant. Natural pictures fade as one over the
# frequency, so multiplying by it lets one scale serve many terms.
_RADII = np.hypot(*np.indices((TERMS, TERMS))).astype(np.float32).ravel()
_ORDER = np.argsort(np.square(np.indices((TERMS, TERMS))).sum(axis=0).ravel(), kind="stable")[1:]
_KEPT = _ORDER[: _FINE + _COARSE]
_SCALES = (2 ** (np.arange(256) / 16 - 6)).astype(np.float32)
_LEVELS = (1.5 * np.sinh(np.linspace(-1.55, 1.55, 16))).astype(np.float32)
"""What four bits stand for, in standard deviations: close together where most terms fall."""

_MIDDLE: Windows = np.array([[0.1, 0.8], [0.1, 0.8]], np.float32)
_GIST_GRID = 16
_BLANK = 1.0
"""A middle with less contrast than this, in grey levels, shows nothing to recognise."""

MIRRORED_TERMS = _ORDER[:GIST_SIZE] % TERMS % 2 == 1
"""The terms of a gist that change sign when the picture is mirrored."""


def _gist_filters() -> Floats:
    taper = np.sqrt(np.sin(np.pi * centres(_GIST_GRID)))
    waves = analysis(_GIST_GRID, 0, _GIST_GRID, TERMS) * taper
    waves[1:] -= np.outer(waves[1:].sum(axis=1), waves[0] / waves[0].sum())
    down, across = np.divmod(_ORDER[:GIST_SIZE], TERMS)
    filters = (waves[down, :, None] * waves[across, None, :]).reshape(GIST_SIZE, -1)
    filters *= _RADII[_ORDER[:GIST_SIZE], None] ** 0.75 / np.linalg.norm(filters, axis=1)[:, None]
    return np.ascontiguousarray(filters.T, np.float32)


_GIST_FILTERS = _gist_filters()


def gists(spectra: Floats, windows: Windows = WHOLE) -> Floats:
    """Unit vectors for the pictures that the windows show, or zeros where those are blank."""
    middles = sample(spectra, compose(windows, _MIDDLE), _GIST_GRID, blur=0.025)
    middles = middles.reshape(*middles.shape[:-2], _GIST_GRID**2)
    vectors = middles @ _GIST_FILTERS
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6
    units: Floats = vectors / lengths * (middles.std(axis=-1, keepdims=True) > _BLANK)
    return units


def signatures(luma: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """One code for each frame of `luma`, which has shape (frames, height, width)."""
    count, height, width = luma.shape
    bars = even_bars(luma)
    spectra = np.empty((count, TERMS, TERMS), np.float32)
    for frame, (top, left) in enumerate(bars.tolist()):
        down = analysis(height, top, height - top, TERMS)
        across = analysis(width, left, width - left, TERMS)
        spectra[frame] = down @ luma[frame].astype(np.float32) @ across.T

    terms = spectra.reshape(count, TERMS**2)[:, _KEPT] * _RADII[_KEPT]
    fine, coarse = terms[:, :_FINE], terms[:, _FINE:]
    sizes = np.stack([np.abs(fine).max(axis=1), np.sqrt(np.square(coarse).mean(axis=1))], axis=1)
    scales = np.searchsorted(_SCALES[:-1], sizes)
    nibbles = np.searchsorted((_LEVELS[1:] + _LEVELS[:-1]) / 2, coarse / _SCALES[scales[:, 1:]])

    codes = np.zeros(count, _CODE)
    codes["gist"] = np.rint(gists(spectra) * 127)
    codes["bars"] = np.rint(bars / (height, width) * 512)
    codes["mean"] = np.rint(spectra[:, 0, 0])
    codes["scales"] = scales
    codes["fine"] = np.rint(fine / _SCALES[scales[:, :1]] * 127)
    codes["coarse"] = nibbles[:, 0::2] << 4 | nibbles[:, 1::2]
    return codes.view(np.uint8).reshape(count, CODE_BYTES)


def stored_gists(codes: NDArray[np.uint8]) -> Floats:
    """The gists in these codes, at a length of 127."""
    return codes[:, :GIST_SIZE].view(np.int8).astype(np.float32)


def thumbnails(codes: NDArray[np.uint8]) -> tuple[Floats, Windows]:
    """The spectra in these codes, and the window of its frame that each describes."""
    fields = np.ascontiguousarray(codes).view(_CODE)[:, 0]
    scales = _SCALES[fields["scales"]]
    nibbles = np.stack([fields["coarse"] >> 4, fields["coarse"] & 15], axis=-1)
    fine = fields["fine"] * (scales[:, :1] / 127)
    coarse = _LEVELS[nibbles.reshape(len(codes), _COARSE)] * scales[:, 1:]
    spectra = np.zeros((len(codes), TERMS**2), np.float32)
    spectra[:, 0] = fields["mean"]
    spectra[:, _KEPT] = np.hstack([fine, coarse]) / _RADII[_KEPT]
    bars = fields["bars"].astype(np.float32) / 512
    return spectra.reshape(-1, TERMS, TERMS), np.stack([bars, 1 - 2 * bars], axis=-1)
