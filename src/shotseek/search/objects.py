"""Finds what a box holds in other pictures, whatever surrounds it there.

Each part of the box looks for its closest part in a picture, and the picture scores the weighted
mean of those cosines. So the object may move, turn or bend, and its background has no vote.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shotseek.describe.meaning import OWNERS, PARTS, encode
from shotseek.encoder.siglip import Encoded, Encoder, Vectors, unit
from shotseek.search.part_space import part_space, signs
from shotseek.store.columns import Array
from shotseek.store.snapshot import Snapshot
from shotseek.values.pictures import RGB, Area

Rows = NDArray[np.intp]

WEAK_BELOW = 0.5

_PROBES_PER_VIEW = 16
_CLOSE_UP_FILL = 0.6
_SCALE = 3.0


@dataclass(frozen=True)
class ObjectQuery:
    vector: Vectors
    """A unit vector in the `meaning` space, with which a large library makes its shortlist."""
    probes: Vectors
    """The parts to look for, on the scale of stored signs."""
    weights: Vectors


def describe_object(encoder: Encoder, picture: RGB, area: Area) -> ObjectQuery:
    """The box is seen twice, as it stands and close up, since it may recur at any size."""
    close_up, area_in_close_up = _close_up(picture, area)
    whole = encode(encoder, picture, every_core=True)
    close = encode(encoder, close_up, every_core=True)
    probes, weights = zip(_inside(whole, area), _inside(close, area_in_close_up), strict=True)
    return ObjectQuery(close.vector, np.concatenate(probes), np.concatenate(weights) / 2)


def locate(snapshot: Snapshot, query: ObjectQuery, rows: Rows | slice) -> tuple[Vectors, Vectors]:
    """Each row's score, and the area of its picture where the object is most likely to be."""
    from shotseek.search.parts import areas_of_votes, best_parts

    codes, space = _column(snapshot, PARTS), part_space(snapshot)
    rows = np.arange(len(codes))[rows] if isinstance(rows, slice) else rows
    directions, offsets = space.directions(query.probes)
    products, parts = best_parts(codes, rows, directions)
    cosines = products - offsets
    votes = query.weights * np.maximum(cosines, 0) ** 3
    areas = areas_of_votes(np.asarray(_column(snapshot, OWNERS)[rows]), parts, votes)
    return _SCALE * cosines @ query.weights, areas


def refine(snapshot: Snapshot, query: ObjectQuery, yes: Rows, no: Rows) -> ObjectQuery:
    from shotseek.search.parts import best_parts

    codes, space = _column(snapshot, PARTS), part_space(snapshot)
    probes = query.probes.copy()
    for rows, share in ((yes, 1.0), (no, -0.25)):
        if len(rows):
            _, parts = best_parts(codes, rows, space.directions(query.probes)[0])
            probes += share * (signs(codes[rows[:, None], parts]).mean(axis=0) - space.mean)
    return replace(query, probes=probes)


def _column(snapshot: Snapshot, name: str) -> Array:
    column = snapshot.column(name)
    assert column is not None, "it is written with the meaning column"
    return column


def _close_up(picture: RGB, area: Area) -> tuple[RGB, Area]:
    """A crop in the picture's own proportions, round the box, and the box's area within it."""
    size = np.array(picture.shape[1::-1])
    corner, sides = np.array(area[:2]) * size, np.array(area[2:]) * size
    crop = np.clip(np.ceil(size * max(area[2:]) / _CLOSE_UP_FILL), 1, size).astype(int)
    left, top = origin = np.clip(np.rint(corner + (sides - crop) / 2), 0, size - crop).astype(int)
    x, y, width, height = np.concatenate([(corner - origin) / crop, sides / crop]).tolist()
    return picture[top : top + crop[1], left : left + crop[0]], (x, y, width, height)


def _inside(encoded: Encoded, area: Area) -> tuple[Vectors, Vectors]:
    """The parts that fill most of an area, with weights that sum to 1."""
    grid = math.isqrt(len(encoded.owners))
    by_patch = np.outer(_profile(area[1], area[3], grid), _profile(area[0], area[2], grid))
    weights = np.bincount(encoded.owners, by_patch.ravel()).astype(np.float32)
    chosen = np.argsort(-weights)[:_PROBES_PER_VIEW]
    chosen = chosen[weights[chosen] > 0]
    # The sign of a normal value is, on average, sqrt(2 / pi) times that value.
    length = math.sqrt(2 / math.pi * encoded.parts.shape[1])
    return length * unit(encoded.parts[chosen]), weights[chosen] / weights[chosen].sum()


def _profile(start: float, length: float, grid: int) -> NDArray[np.float64]:
    """How much of each patch a box covers along one axis. Its rim, often background, counts less."""
    edges = np.arange(grid + 1) / grid
    covered = np.diff(np.clip(edges, start, start + length))
    off_centre = (edges[:-1] + 0.5 / grid - start - length / 2) / max(length / 2, 0.5 / grid)
    return np.asarray(covered * np.exp(-(off_centre**2)))
