"""Gabor energies of regions (Souvannavong et al. 2004, section 2.2).

A Gabor filter with a round envelope is separable, and its energy varies no faster than that
envelope. So each filter is two small matrix products that give only the samples needed.
"""

from functools import lru_cache

import numpy as np

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel
from shotseek.values.pictures import RGB
from shotseek.vision.segmentation import Labels

FREQUENCIES = (0.4, 0.2, 0.1, 0.05)
"""Cycles a pixel."""
ORIENTATIONS = 6
FILTERS = len(FREQUENCIES) * ORIENTATIONS
STRIDES = (2, 4, 8, 8)
"""Pixels between the samples of each scale's energy."""
_SIGMA_CYCLES = 0.5622  # A bandwidth of one octave.
_LUMA = np.array([0.2125, 0.7154, 0.0721], np.float32)
_QUARTER_TURN = ORIENTATIONS // 2


def gabor_energies(picture: RGB, labels: Labels) -> Floats:
    """Each region's mean squared response to each filter, in 8-bit levels: (regions, 24).

    Columns run through the orientations of the finest scale first. `labels` is as `segment`
    returns it.
    """
    grey = picture.astype(np.float32) @ _LUMA
    grey -= grey.mean()
    height, width = grey.shape
    energies = np.empty(((height + 1) // 2, (width + 1) // 2, FILTERS), np.float32)
    for scale, stride in enumerate(STRIDES):
        down, across = _filters(height, scale), _filters(width, scale)
        columns = (down.reshape(-1, height) @ grey).reshape(len(down), -1, width)
        # Orientation k has the vertical frequency that a quarter turn less k has across.
        products = columns.reshape(_QUARTER_TURN + 1, -1, width) @ (
            across.reshape(_QUARTER_TURN + 1, -1, width)[::-1].transpose(0, 2, 1)
        )
        parts = products.reshape(_QUARTER_TURN + 1, 2, down.shape[1], 2, across.shape[1])
        _write_energies(parts, energies, scale * ORIENTATIONS, stride // 2)
    return _region_means(energies, labels, int(labels.max()) + 1)


@lru_cache(maxsize=64)
def _filters(length: int, scale: int) -> Floats:
    """Cosine and sine filters along one axis, with mirrored borders: (8, samples, length).

    Their frequencies are those that the orientations from 0 to 90 degrees have down a column.
    """
    frequency, stride = FREQUENCIES[scale], STRIDES[scale]
    sigma = _SIGMA_CYCLES / frequency
    offsets = np.arange(-np.ceil(3 * sigma), np.ceil(3 * sigma) + 1).astype(int)
    bell = np.exp(-0.5 * (offsets / sigma) ** 2) / (np.sqrt(2 * np.pi) * sigma)
    angles = np.arange(_QUARTER_TURN + 1) * np.pi / ORIENTATIONS
    phases = 2 * np.pi * frequency * np.sin(angles)[:, None] * offsets
    taps = (np.stack([np.cos(phases), np.sin(phases)], axis=1) * bell).reshape(-1, len(offsets))
    centres = np.arange(0, length, stride) + stride // 2
    places = (centres[:, None] + offsets) % (2 * length)
    places = np.minimum(places, 2 * length - 1 - places)
    filters = np.zeros((len(taps), len(centres), length), np.float32)
    np.add.at(filters.transpose(1, 2, 0), (np.arange(len(centres))[:, None], places), taps.T)
    return filters


@fast_kernel
def _write_energies(parts: Floats, energies: Floats, first: int, repeat: int) -> None:
    """Combine cosine and sine products. An orientation and its mirror image share all four."""
    height, width, _ = energies.shape
    for k in range(_QUARTER_TURN + 1):
        mirror = ORIENTATIONS - k if 0 < k < _QUARTER_TURN else k
        for y in range(parts.shape[2]):
            for x in range(parts.shape[4]):
                cc, cs = parts[k, 0, y, 0, x], parts[k, 0, y, 1, x]
                sc, ss = parts[k, 1, y, 0, x], parts[k, 1, y, 1, x]
                own = (cc - ss) * (cc - ss) + (cs + sc) * (cs + sc)
                mirrored = (cc + ss) * (cc + ss) + (cs - sc) * (cs - sc)
                for row in range(y * repeat, min((y + 1) * repeat, height)):
                    for column in range(x * repeat, min((x + 1) * repeat, width)):
                        energies[row, column, first + mirror] = mirrored
                        energies[row, column, first + k] = own


@fast_kernel
def _region_means(energies: Floats, labels: Labels, regions: int) -> Floats:
    sums = np.zeros((regions, FILTERS), np.float32)
    areas = np.zeros((regions, 1), np.float32)
    for y in range(labels.shape[1]):
        for x in range(labels.shape[2]):
            for scale in range(len(labels)):
                region = np.uint32(labels[scale, y, x])
                areas[region, 0] += 1
                for column in range(FILTERS):
                    sums[region, column] += energies[y >> 1, x >> 1, column]
    return sums / areas
