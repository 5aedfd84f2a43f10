"""Colour histograms of regions (Souvannavong et al. 2004, sections 2.2 and 5.1)."""

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel
from shotseek.values.pictures import RGB
from shotseek.vision.segmentation import Labels

Bins = tuple[int, int, int]
HSV: Bins = (4, 4, 4)
HUE_SATURATION: Bins = (8, 4, 1)


def colour_histograms(
    picture: RGB, labels: Labels, bins: Bins = HSV, *, interpolate: bool = True
) -> Floats:
    """Each region's hue, saturation and value histogram, which sums to 1.

    `labels` is as `segment` returns it. With `interpolate` a pixel is shared between the two
    nearest bins on each axis, so that four bins still tell close colours apart.
    """
    positions = _bin_positions(np.ascontiguousarray(picture).reshape(-1, 3), *bins, interpolate)
    regions = int(labels.max()) + 1
    counts = _accumulate(positions, labels.reshape(len(labels), -1), regions, *bins)
    # The spare bin on each axis spared the kernel its bounds. Hue is a circle, so there it wraps.
    counts[:, 0] += counts[:, -1]
    histograms = counts[:, :-1, :-1, :-1].reshape(regions, -1)
    return np.asarray(histograms / histograms.sum(axis=1, keepdims=True))


@fast_kernel
def _bin_positions(
    pixels: NDArray[np.uint8], hues: int, saturations: int, values: int, interpolate: bool
) -> Floats:
    """Each pixel's place on the three axes: the lower bin, plus the share of the one above."""
    positions = np.empty((3, len(pixels)), np.float32)
    one, six = np.float32(1), np.float32(6)
    for i in range(len(pixels)):
        r, g, b = np.float32(pixels[i, 0]), np.float32(pixels[i, 1]), np.float32(pixels[i, 2])
        top = max(r, g, b)
        chroma = top - min(r, g, b)
        if top == r:
            turn = g - b + (six * chroma if g < b else np.float32(0))
        elif top == g:
            turn = b - r + np.float32(2) * chroma
        else:
            turn = r - g + np.float32(4) * chroma
        positions[0, i] = turn / (six * max(chroma, one))
        positions[1, i] = chroma / max(top, one)
        positions[2, i] = top / np.float32(255)
    for axis, count in enumerate((hues, saturations, values)):
        line = positions[axis]
        if interpolate:
            span = np.float32(count if axis == 0 else count - 1)
            for i in range(len(line)):
                line[i] *= span
        else:
            for i in range(len(line)):
                # The nudge keeps a colour on a bin's border from rounding into the bin below.
                line[i] = min(int(line[i] * np.float32(count) + np.float32(1e-5)), count - 1)
    return positions


@fast_kernel
def _accumulate(
    positions: Floats, labels: Labels, regions: int, hues: int, saturations: int, values: int
) -> Floats:
    counts = np.zeros((regions, hues + 1, saturations + 1, values + 1), np.float32)
    flat = counts.reshape(-1)
    one = np.float32(1)
    next_s = np.uint64(values + 1)
    next_h = next_s * np.uint64(saturations + 1)
    next_region = next_h * np.uint64(hues + 1)
    for i in range(positions.shape[1]):
        h, s, v = np.uint64(positions[0, i]), np.uint64(positions[1, i]), np.uint64(positions[2, i])
        up_h = positions[0, i] - np.float32(h)
        up_s = positions[1, i] - np.float32(s)
        up_v = positions[2, i] - np.float32(v)
        corners = (
            (np.uint64(0), (one - up_h) * (one - up_s)),
            (next_s, (one - up_h) * up_s),
            (next_h, up_h * (one - up_s)),
            (next_h + next_s, up_h * up_s),
        )
        for scale in range(len(labels)):
            start = np.uint64(labels[scale, i]) * next_region + h * next_h + s * next_s + v
            for corner in range(4):
                offset, share = corners[corner]
                flat[start + offset] += share * (one - up_v)
                flat[start + offset + np.uint64(1)] += share * up_v
    return counts
