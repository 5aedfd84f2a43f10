"""Salient points, after Lowe 2004, and how many of them two pictures agree on.

Points are not turned to a dominant direction: things in footage mostly stay upright.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel
from shotseek.values.pictures import RGB

_SIGMAS = 1.2 * 2 ** (np.arange(5) / 2)
_BLURS = np.sqrt(np.diff(_SIGMAS**2, prepend=0.25))
_CONTRAST = 2.5  # 8-bit levels.
_OCTAVES = 3
_CELLS, _SAMPLES, _DIRECTIONS = 4, 3, 8
_RATIO = 0.8
_TOLERANCE = 0.06  # Of the picture's sides.


@dataclass(frozen=True, eq=False)
class Points:
    places: Floats
    """x and y, as fractions of the picture."""
    sizes: Floats
    """Width and height of the blob, likewise."""
    descriptors: Floats

    def select(self, which: NDArray[np.bool_]) -> "Points":
        return Points(self.places[which], self.sizes[which], self.descriptors[which])


def salient_points(picture: RGB) -> Points:
    """Extremes of a difference of Gaussians, each with a unit histogram of nearby gradients."""
    level = _grey(np.ascontiguousarray(picture))
    found, descriptors = [], []
    for octave in range(_OCTAVES):
        levels = np.empty((len(_SIGMAS), *level.shape), np.float32)
        levels[0] = level
        # A later octave starts with the blur that it needs.
        for index in range(bool(octave), len(_SIGMAS)):
            _blur(levels[max(index - 1, 0)], _BLURS[index], levels[index])
        points = _extremes(np.diff(levels, axis=0))
        descriptors.append(_describe(levels, points, _SIGMAS))
        found.append(np.column_stack([points[:, 1:], _SIGMAS[points[:, 0]]]) * 2**octave)
        level = levels[2, ::2, ::2]
    pixels, sides = np.vstack(found).astype(np.float32), np.array(picture.shape[1::-1], np.float32)
    return Points(pixels[:, :2] / sides, pixels[:, 2:] / sides, np.vstack(descriptors))


def agreeing_matches(wanted: Points, seen: Points) -> int:
    """The most matched points that put the middle of `wanted` in one place."""
    if not len(wanted.places) or len(seen.places) < 2:
        return 0
    distances = 1 - wanted.descriptors @ seen.descriptors.T
    nearest = distances.argmin(axis=1)
    first, second = np.partition(distances, 1, axis=1)[:, :2].T
    clear = np.flatnonzero(first < _RATIO**2 * second)
    # A repeated pattern would match one point many times.
    matched, once = np.unique(nearest[clear], return_index=True)
    offsets = ((wanted.places - wanted.places.mean(axis=0)) / wanted.sizes)[clear[once]]
    middles = seen.places[matched] - offsets * seen.sizes[matched]
    close = np.abs(middles[:, None] - middles).max(axis=2, initial=0) < _TOLERANCE
    return int(close.sum(axis=1).max(initial=0))


@fast_kernel
def _grey(picture: RGB) -> Floats:
    bands = picture.reshape(-1)
    grey = np.empty(len(bands) // 3, np.float32)
    for i in range(len(grey)):
        grey[i] = (bands[3 * i] + 2 * bands[3 * i + 1] + bands[3 * i + 2]) / 4
    return grey.reshape(picture.shape[:2])


@fast_kernel
def _blur(source: Floats, sigma: float, target: Floats) -> None:
    height, width = source.shape
    radius = int(2.5 * sigma + 0.5)
    taps = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2).astype(np.float32)
    taps /= taps.sum()
    columns = np.zeros((height, width + 2 * radius), np.float32)
    for y in range(height):
        line = columns[y, radius:]
        for tap in range(len(taps)):
            row, weight = source[min(max(y + tap - radius, 0), height - 1)], taps[tap]
            for x in range(width):
                line[x] += weight * row[x]
        columns[y, :radius], line[width:] = line[0], line[width - 1]
    target[:] = 0
    for y in range(height):
        row = target[y]
        for tap in range(len(taps)):
            shifted, weight = columns[y, tap:], taps[tap]
            for x in range(width):
                row[x] += weight * shifted[x]


@fast_kernel
def _extremes(differences: Floats) -> NDArray[np.int64]:
    """The level, x and y of each point."""
    levels, height, width = differences.shape
    points, count = np.empty((differences.size, 3), np.int64), 0
    for level in range(1, levels - 1):
        d = differences[level]
        for y in range(1, height - 1):
            for x in range(1, width - 1):
                value = d[y, x]
                across = (value - d[y, x - 1]) * (value - d[y, x + 1])
                down = (value - d[y - 1, x]) * (value - d[y + 1, x])
                # One test that nearly always fails is faster than three that often do.
                if not (abs(value) > _CONTRAST) & (across > 0) & (down > 0):
                    continue
                around = differences[level - 1 : level + 2, y - 1 : y + 2, x - 1 : x + 2]
                if value != (around.max() if value > 0 else around.min()):
                    continue
                xx = d[y, x - 1] + d[y, x + 1] - 2 * value
                yy = d[y - 1, x] + d[y + 1, x] - 2 * value
                xy = (d[y + 1, x + 1] + d[y - 1, x - 1] - d[y + 1, x - 1] - d[y - 1, x + 1]) / 4
                # A point on an edge could lie anywhere along it.
                if (xx + yy) ** 2 < 12 * (xx * yy - xy * xy):
                    points[count] = level, x, y
                    count += 1
    return points[:count].copy()


@fast_kernel
def _describe(levels: Floats, points: NDArray[np.int64], sigmas: NDArray[np.float64]) -> Floats:
    _, height, width = levels.shape
    side = _CELLS * _SAMPLES
    angles = np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS
    cosines, sines = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    descriptors = np.zeros((len(points), _CELLS, _CELLS, _DIRECTIONS), np.float32)
    for point in range(len(points)):
        level, step = levels[points[point, 0]], sigmas[points[point, 0]]
        for row in range(side):
            y = min(max(int(points[point, 2] + (row + 0.5 - side / 2) * step + 0.5), 1), height - 2)
            for column in range(side):
                x = int(points[point, 1] + (column + 0.5 - side / 2) * step + 0.5)
                x = min(max(x, 1), width - 2)
                dx, dy = level[y, x + 1] - level[y, x - 1], level[y + 1, x] - level[y - 1, x]
                # Only the directions within 60 degrees of the gradient take a share.
                floor = np.float32(0.5) * np.sqrt(dx * dx + dy * dy)
                for k in range(_DIRECTIONS):
                    share = max(dx * cosines[k] + dy * sines[k] - floor, np.float32(0))
                    descriptors[point, row // _SAMPLES, column // _SAMPLES, k] += share
        descriptors[point] = np.sqrt(descriptors[point] / (descriptors[point].sum() + 1e-6))
    return descriptors.reshape(len(points), _CELLS * _CELLS * _DIRECTIONS)
