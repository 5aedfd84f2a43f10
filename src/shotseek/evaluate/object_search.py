"""The product's search by box, on pictures whose objects are marked in a boxes.csv."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from shotseek.errors import ShotseekError
from shotseek.evaluate.truth import read_truth, video_ids
from shotseek.library import Library
from shotseek.values.hits import FileFrame, Filters, Hit, Query
from shotseek.values.pictures import Box

JUDGED = 10


@dataclass(frozen=True)
class MarkedObject:
    path: Path
    name: str
    box: Box


@dataclass(frozen=True)
class ObjectSearchScores:
    queries: int
    mean_average_precision: float
    before_feedback: float | None
    """Over the pictures that were not judged, for the queries that have any right one left."""
    after_feedback: float | None


def read_boxes(folder: Path) -> list[MarkedObject]:
    marked = []
    for place, path, (name, *sides) in read_truth(folder / "boxes.csv", ["object", *"xywh"]):
        try:
            x, y, w, h = (round(float(side)) for side in sides)
        except (ValueError, OverflowError):
            raise ShotseekError(f"{place}: {','.join(sides)} is no box. Give pixels.") from None
        marked.append(MarkedObject(path, name, (x, y, w, h)))
    return marked


def evaluate_object_search(library: Library, folder: Path, every: int = 1) -> ObjectSearchScores:
    """Search with each box, judge the first ten hits by the truth, and search again.

    The library has indexed `folder` as photos. A query's own picture is left out of its ranking.
    With `every`, only one box in so many is a query.
    """
    marked = read_boxes(folder)
    pictures = video_ids(library, [item.path for item in marked])
    showing = defaultdict(set)
    for item, picture in zip(marked, pictures, strict=True):
        showing[item.name].add(picture)
    limit = library.status().moments

    def others(query: Query, own: str) -> list[Hit]:
        return [hit for hit in library.find(query, limit=limit) if hit.video != own]

    plain, before, after = [], [], []
    for item, own in zip(marked[::every], pictures[::every], strict=True):
        if not (right := showing[item.name] - {own}):
            continue
        query = Query(like=FileFrame(item.path), box=item.box, filters=Filters(folder))
        hits = others(query, own)
        plain.append(_average_precision(hits, right))
        judged = {hit.id: hit.video for hit in hits[:JUDGED]}
        if left := right - set(judged.values()):
            yes = tuple(hit for hit, video in judged.items() if video in right)
            no = tuple(hit for hit in judged if hit not in yes)
            again = others(replace(query, yes=yes, no=no), own)
            before.append(_average_precision(hits[JUDGED:], left))
            after.append(_average_precision([hit for hit in again if hit.id not in judged], left))
    if not plain:
        raise ShotseekError(f"No object in {folder} is in two pictures, so none can be found.")
    means = (fmean(values) if values else None for values in (before, after))
    return ObjectSearchScores(len(plain), fmean(plain), *means)


def _average_precision(hits: Sequence[Hit], right: set[str]) -> float:
    """A right picture that was not returned counts as zero."""
    places = [place for place, hit in enumerate(hits, 1) if hit.video in right]
    return sum(found / place for found, place in enumerate(places, 1)) / len(right)
