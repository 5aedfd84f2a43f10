"""Object retrieval as in Souvannavong et al. 2004, section 5.1, figures 2 and 3."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.errors import ShotseekError
from shotseek.evaluate.object_search import MarkedObject, read_boxes
from shotseek.evaluate.region_terms import (
    ALL_SCALES,
    PaperRegions,
    PaperSettings,
    fit_dictionaries,
    paper_regions,
    term_counts,
)
from shotseek.learn.feedback import Setting, rocchio
from shotseek.learn.lsa import LatentSpace
from shotseek.learn.projection import Criterion, best_projection_size, mean_precision, similarity
from shotseek.media.stills import read_still
from shotseek.values.pictures import Area

_PANELS = ("scales", "dictionary", "feedback", "dynamic size")
BY_SCALE, BY_DICTIONARY, BY_FEEDBACK, BY_CRITERION = _PANELS
MOST_BOXES = 3000
_SCALES = {"fine": (0,), "medium": (1,), "coarse": (2,), "fine + medium": (0, 1), "all": ALL_SCALES}
_TERMS = 1000
_DICTIONARY_SIZES = (100, 300, _TERMS, 2000)
_SIZES = (10, 25, 50, 100, 200)
_JUDGED = 10

Channels = Mapping[str, Floats]


@dataclass(frozen=True)
class Point:
    panel: str
    curve: str
    factors: int | None
    """The projection size; None for no LSA."""
    mean_average_precision: float


@dataclass(frozen=True)
class _Truth:
    relevant: NDArray[np.bool_]
    """(boxes, pictures): the other pictures that hold the box's object."""
    homes: NDArray[np.intp]
    """Each box's own picture."""
    boxes: NDArray[np.intp]
    """(boxes, pictures): the same object's box in each relevant picture."""

    def ranked(self, scores: Floats) -> Floats:
        scores[np.arange(len(scores)), self.homes] = -np.inf
        return scores

    def score(self, scores: Floats) -> float:
        asked = self.relevant.any(axis=1)
        return float(mean_precision(self.ranked(scores), self.relevant)[asked].mean())


@dataclass(frozen=True)
class _Vectors:
    boxes: Channels
    pictures: Channels

    def cut(self, size: int) -> "_Vectors":
        parts = (self.boxes, self.pictures)
        return _Vectors(*({name: rows[:, :size] for name, rows in part.items()} for part in parts))


def retrieval_curves(folder: Path, settings: PaperSettings) -> list[Point]:
    """Mean average precision with each box of `boxes.csv` as a query, less its own picture."""
    marked = sorted(read_boxes(folder), key=lambda box: str(box.path))
    truth = _truth(folder, marked)
    points = _points(truth, list(_describe(marked, settings)), settings)
    return sorted(points, key=lambda point: _PANELS.index(point.panel))


def _points(
    truth: _Truth, pictures: Sequence[PaperRegions], settings: PaperSettings
) -> Iterator[Point]:
    for curve, scales in _SCALES.items():
        for factors, vectors, full in _projections(pictures, scales, _TERMS, settings):
            score = truth.score(similarity(vectors.boxes, vectors.pictures))
            yield Point(BY_SCALE, curve, factors, score)
            if scales == ALL_SCALES:
                yield Point(BY_FEEDBACK, "none", factors, score)
                yield from _feedback_points(truth, vectors, full, factors)
    for terms in _DICTIONARY_SIZES:
        for factors, vectors, _ in _projections(pictures, ALL_SCALES, terms, settings):
            score = truth.score(similarity(vectors.boxes, vectors.pictures))
            yield Point(BY_DICTIONARY, f"{terms} terms", factors, score)


def _truth(folder: Path, marked: Sequence[MarkedObject]) -> _Truth:
    if len(marked) > MOST_BOXES:
        raise ShotseekError(f"{folder} has over {MOST_BOXES:,} boxes. Evaluate a part of them.")
    _, homes = np.unique([str(box.path) for box in marked], return_inverse=True)
    names = np.array([box.name for box in marked])
    boxes = np.full((len(marked), homes.max() + 1), -1)
    query, other = np.nonzero((names[:, None] == names) & (homes[:, None] != homes))
    if not len(query):
        raise ShotseekError(f"No object in {folder} is in two pictures. Mark more boxes.")
    boxes[query, homes[other]] = other
    return _Truth(boxes >= 0, homes, boxes)


def _describe(marked: Sequence[MarkedObject], settings: PaperSettings) -> Iterator[PaperRegions]:
    for path, boxes in groupby(marked, key=lambda box: box.path):
        picture = read_still(path)
        height, width = picture.shape[:2]
        areas: list[Area] = []
        for x, y, w, h in (item.box for item in boxes):
            if min(w, h) < 1 or not (-w < x < width and -h < y < height):
                raise ShotseekError(
                    f"The box {x},{y},{w},{h} holds no pixel of {path}, which is "
                    f"{width}x{height}. Correct it in boxes.csv."
                )
            areas.append((x / width, y / height, w / width, h / height))
        yield paper_regions(picture, settings, areas)


def _projections(
    pictures: Sequence[PaperRegions], scales: Sequence[int], terms: int, settings: PaperSettings
) -> Iterator[tuple[int | None, _Vectors, _Vectors]]:
    """Each projection size, the vectors at that size, and the vectors with every factor."""
    dictionaries = fit_dictionaries(pictures, scales, terms)
    counted = [term_counts(picture, dictionaries, scales, settings) for picture in pictures]
    boxes = {name: np.vstack([counts[name][1:] for counts in counted]) for name in dictionaries}
    wholes = {name: np.stack([counts[name][0] for counts in counted]) for name in dictionaries}
    spaces = {name: LatentSpace.fit(rows, terms, raw=settings.raw) for name, rows in wholes.items()}
    parts = (boxes, wholes)
    full = _Vectors(*({name: spaces[name].project(part[name]) for name in part} for part in parts))
    rank = max(space.vectors.shape[1] for space in spaces.values())
    for size in [size for size in _SIZES if size <= rank] or [rank]:
        yield size, full.cut(size), full
    plain = _Vectors(*({name: spaces[name].weigh(part[name]) for name in part} for part in parts))
    yield None, plain, full


def _feedback_points(
    truth: _Truth, vectors: _Vectors, full: _Vectors, factors: int | None
) -> Iterator[Point]:
    """One round of feedback on the first ten. The judged pictures stay in the ranking."""
    first = truth.ranked(similarity(vectors.boxes, vectors.pictures))
    judged = np.argsort(-first, axis=1)[:, : min(_JUDGED, first.shape[1] - 1)]
    verdicts = np.take_along_axis(truth.relevant, judged, axis=1)
    yes = [rows[right] for rows, right in zip(judged, verdicts, strict=True)]
    no = [rows[~right] for rows, right in zip(judged, verdicts, strict=True)]

    def optimal(vectors: _Vectors, setting: Setting, *, regions: bool = False) -> Channels:
        chosen = [truth.boxes[query, rows] for query, rows in enumerate(yes)] if regions else yes
        wanted = vectors.boxes if regions else vectors.pictures
        return {
            name: np.stack(
                [
                    rocchio(query, wanted[name][good], vectors.pictures[name][bad], setting)
                    for query, good, bad in zip(queries, chosen, no, strict=True)
                ]
            )
            for name, queries in vectors.boxes.items()
        }

    curves = {f"frames, {setting}": optimal(vectors, setting) for setting in get_args(Setting)}
    curves["regions, positive"] = optimal(vectors, "positive", regions=True)
    for curve, queries in curves.items():
        yield Point(BY_FEEDBACK, curve, factors, truth.score(similarity(queries, vectors.pictures)))
    if factors is None:
        return
    fixed = truth.score(similarity(curves["frames, positive"], vectors.pictures))
    yield Point(BY_CRITERION, "fixed", factors, fixed)
    for criterion in get_args(Criterion):
        scores = _at_best_sizes(optimal(full, "positive"), full.pictures, yes, no, criterion)
        yield Point(BY_CRITERION, criterion, factors, truth.score(scores))


def _at_best_sizes(
    queries: Channels,
    pictures: Channels,
    yes: Sequence[NDArray[np.intp]],
    no: Sequence[NDArray[np.intp]],
    criterion: Criterion,
) -> Floats:
    scores = []
    for index, (good, bad) in enumerate(zip(yes, no, strict=True)):
        query = {name: rows[index] for name, rows in queries.items()}
        sizes = {
            name: best_projection_size(query[name], rows[good], rows[bad], criterion, _SIZES[0])
            for name, rows in pictures.items()
        }
        scores.append(similarity(query, pictures, sizes=sizes))
    return np.stack(scores)
