"""Finds what a box holds in other pictures, whatever surrounds it there.

Each part of the box is a probe that looks for its closest part in a picture, and the picture
scores the weighted mean of those cosines. So the object may move, turn or bend.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from shotseek.arrays import Floats, Rows, unit
from shotseek.describe.meaning import OWNERS, PARTS
from shotseek.describe.parts import Parted, encode_parts
from shotseek.encoder.siglip import Encoder
from shotseek.search.part_space import PartSpace, part_space, signs
from shotseek.search.probes import close_up, parts_outside, probes_inside
from shotseek.store.gather import gather
from shotseek.store.snapshot import Snapshot
from shotseek.values.pictures import RGB, Area
from shotseek.workers.pool import core_count

WEAK_BELOW = 0.6
"""The best picture that lacks the object scores less than this for most boxes."""

# Brings the cosines of parts to about the spread of cosines between whole pictures.
_SCALE = 3.0
_ROWS_AT_ONCE = 1024
_BACKGROUND_POWER = 3

_CANDIDATES, _EXAMPLES, _TOWARDS_EXAMPLES = 256, 4, 2.0
_SCENE_BY_CHANCE, _SCENE_GAIN, _MOST_SCENE_WEIGHT = 0.15, 120.0, 2.0
_SAME_SCENE, _OTHER_SCENE = 0.7, 0.2

# Large, because a stored part agrees with only a small share of a probe.
_TOWARDS_YES, _AWAY_FROM_NO = 12.0, 3.0
_CHANCE_COSINE, _LEAST_MARGIN = 0.12, 0.02


@dataclass(frozen=True)
class ObjectQuery:
    vector: Floats
    """A unit vector in the `meaning` space, with which a large library makes its shortlist."""
    probes: Floats
    """The parts to look for, on the scale of stored signs."""
    weights: Floats
    scene: Floats
    """The `meaning` of the whole picture that the box was drawn in."""
    scene_weight: float = 0.0


def describe_object(snapshot: Snapshot, encoder: Encoder, picture: RGB, area: Area) -> ObjectQuery:
    """The box is seen twice, as it stands and close up, since it may recur at any size."""
    crop, area_in_crop = close_up(picture, area)
    # Two cores get further with a view each than by sharing each view.
    encode = partial(encode_parts, encoder, every_core=core_count() > 2)
    with ThreadPoolExecutor(2) as pool:
        whole, close = pool.map(encode, (picture, crop))
    space = part_space(snapshot)
    views = _object_probes(space, whole, area), _object_probes(space, close, area_in_crop)
    probes, weights = map(np.concatenate, zip(*views, strict=True))
    return ObjectQuery(close.vector, probes, np.float32(1 / len(views)) * weights, whole.vector)


def _object_probes(space: PartSpace, parted: Parted, area: Area) -> tuple[Floats, Floats]:
    """A part that looks like one outside the box is probably background, and counts for little."""
    probes, weights = probes_inside(parted, area)
    cosines = space.whitened(probes) @ space.whitened(parts_outside(parted, area)).T
    weights *= np.maximum(1 - cosines.max(axis=1, initial=0), 0.02) ** _BACKGROUND_POWER
    return probes, weights / weights.sum()


def locate(snapshot: Snapshot, query: ObjectQuery, rows: Rows) -> tuple[Floats, Floats]:
    """Each row's score, and the area of its picture where the object is most likely to be."""
    from shotseek.search.parts import areas_of_votes

    cosines, parts = _match(snapshot, query.probes, rows)
    votes = query.weights * np.maximum(cosines, 0) ** 3
    scores = _SCALE * cosines @ query.weights
    if query.scene_weight:
        # Unlike scenes all get nothing, so that the object alone orders them.
        likeness = _scene_likeness(snapshot, query, rows)
        scores += query.scene_weight * np.maximum(likeness - _OTHER_SCENE, 0)
    return scores, areas_of_votes(gather(snapshot, OWNERS, rows), parts, votes)


def expand(snapshot: Snapshot, query: ObjectQuery, rows: Rows) -> ObjectQuery:
    """Learn from the best matches among `rows` how else the object looks, and where it is seen."""
    scores = _SCALE * _match(snapshot, query.probes, rows)[0] @ query.weights
    candidates = rows[np.argsort(-scores)[:_CANDIDATES]]
    expanded = query
    for _ in range(2):
        examples = _examples(snapshot, expanded, candidates)
        pull = _found_parts(snapshot, expanded, examples).sum(axis=0) / _EXAMPLES
        expanded = replace(query, probes=query.probes + _TOWARDS_EXAMPLES * pull)
    return replace(expanded, scene_weight=_scene_weight(snapshot, query, examples, rows, scores))


def refine(snapshot: Snapshot, query: ObjectQuery, yes: Rows, no: Rows) -> ObjectQuery:
    """Rocchio's update of each probe, by the part that it matched in each judged picture.

    Weight moves to the probes that tell a yes from a no: from the background to the object.
    """
    wanted, unwanted = (
        _found_parts(snapshot, query, rows).sum(axis=0) / (len(rows) + 1) for rows in (yes, no)
    )
    if not len(yes):
        return replace(query, probes=query.probes - unwanted)
    right, wrong = (_match(snapshot, query.probes, rows)[0] for rows in (yes, no))
    margins = right.mean(axis=0) - (wrong.sum(axis=0) + _CHANCE_COSINE) / (len(no) + 1)
    weights = np.sqrt(query.weights) * (np.maximum(margins, 0) + _LEAST_MARGIN)
    probes = query.probes + _TOWARDS_YES * wanted - _AWAY_FROM_NO * unwanted
    return replace(query, probes=probes, weights=weights / weights.sum())


def _match(snapshot: Snapshot, probes: Floats, rows: Rows) -> tuple[Floats, Rows]:
    """For each row and probe, the cosine of the closest part, and that part."""
    from shotseek.search.parts import PartMatcher

    directions, offsets = part_space(snapshot).directions(probes)
    matcher = PartMatcher(directions)
    chunks = np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE))
    with ThreadPoolExecutor(core_count()) as pool:
        each = pool.map if len(chunks) > 1 else map
        found = list(each(lambda chunk: matcher.best(gather(snapshot, PARTS, chunk)), chunks))
    products, parts = map(np.concatenate, zip(*found, strict=True))
    return products - offsets, parts


def _found_parts(snapshot: Snapshot, query: ObjectQuery, rows: Rows) -> Floats:
    """The parts that the probes match, less the library's mean: (rows, probes, dimensions)."""
    _, parts = _match(snapshot, query.probes, rows)
    codes = np.take_along_axis(gather(snapshot, PARTS, rows), parts[..., None], axis=1)
    return signs(codes) - part_space(snapshot).mean


def _examples(snapshot: Snapshot, query: ObjectQuery, rows: Rows) -> Rows:
    """The best few matches that are not weak, each from another shot."""
    scores = _SCALE * _match(snapshot, query.probes, rows)[0] @ query.weights
    ranked = rows[np.argsort(-scores)[: np.count_nonzero(scores >= WEAK_BELOW)]]
    shots = snapshot.pictures[ranked]
    _, first = np.unique(np.c_[shots["video"], shots["shot"]], axis=0, return_index=True)
    return ranked[np.sort(first)[:_EXAMPLES]]


def _scene_weight(
    snapshot: Snapshot, query: ObjectQuery, examples: Rows, rows: Rows, scores: Floats
) -> float:
    """The scene counts as far as the object comes with it, and it comes with the object."""
    # The very best is usually the query's own shot, which proves nothing.
    shared = float(_scene_likeness(snapshot, query, examples[1:]).sum()) / (_EXAMPLES - 1)
    if shared <= 0:
        return 0.0
    in_scene = _scene_likeness(snapshot, query, rows) >= _SAME_SCENE * shared
    with_object = float(np.mean(scores[in_scene] >= WEAK_BELOW))
    evidence = max(shared * with_object - _SCENE_BY_CHANCE, 0)
    return min(_SCENE_GAIN * evidence**2, _MOST_SCENE_WEIGHT)


def _scene_likeness(snapshot: Snapshot, query: ObjectQuery, rows: Rows) -> Floats:
    """The cosine of each row with the query's whole picture, both less the library's mean."""
    usual = part_space(snapshot).usual_scene
    axes = np.stack([unit(query.scene - usual), usual], axis=1)
    along, with_usual = (gather(snapshot, "meaning", rows) @ axes - usual @ axes).T
    lengths = np.sqrt(np.maximum(1 - usual @ usual - 2 * with_usual, 1e-4))
    return np.asarray(along / lengths)
