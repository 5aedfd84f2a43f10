"""From a box in a picture to the parts that stand for what it holds."""

import math

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.describe.parts import Parted
from shotseek.values.pictures import RGB, Area

_PROBES_PER_VIEW = 16
_CLOSE_UP_FILL = 0.6


def close_up(picture: RGB, area: Area) -> tuple[RGB, Area]:
    """A crop in the picture's own proportions, round the box, and the box's area within it."""
    size = np.array(picture.shape[1::-1])
    corner, sides = np.array(area[:2]) * size, np.array(area[2:]) * size
    crop = np.clip(np.ceil(size * max(area[2:]) / _CLOSE_UP_FILL), 1, size).astype(int)
    left, top = origin = np.clip(np.rint(corner + (sides - crop) / 2), 0, size - crop).astype(int)
    x, y, width, height = np.concatenate([(corner - origin) / crop, sides / crop]).tolist()
    return picture[top : top + crop[1], left : left + crop[0]], (x, y, width, height)


def probes_inside(parted: Parted, area: Area) -> tuple[Floats, Floats]:
    """The parts that fill most of an area, with weights that sum to 1."""
    weights = _shares(parted, area)
    chosen = np.argsort(-weights)[:_PROBES_PER_VIEW]
    chosen = chosen[weights[chosen] > 0]
    return parted.parts[chosen], weights[chosen] / weights[chosen].sum()


def parts_outside(parted: Parted, area: Area) -> Floats:
    return np.asarray(parted.parts[_shares(parted, area) == 0])


def _shares(parted: Parted, area: Area) -> Floats:
    grid = math.isqrt(len(parted.owners))
    by_patch = np.outer(_profile(area[1], area[3], grid), _profile(area[0], area[2], grid))
    return np.bincount(parted.owners, by_patch.ravel()).astype(np.float32)


def _profile(start: float, length: float, grid: int) -> NDArray[np.float64]:
    """How much of each patch a box covers on one axis. Its rim, often background, counts less."""
    edges = np.arange(grid + 1) / grid
    covered = np.diff(np.clip(edges, start, start + length))
    off_centre = (edges[:-1] + 0.5 / grid - start - length / 2) / max(length / 2, 0.5 / grid)
    return np.asarray(covered * np.exp(-(off_centre**2)))
