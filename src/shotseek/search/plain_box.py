"""A box, where there is no model to match its parts.

Region terms cannot tell an object from its colours, nor say where it lies. So the first hits are
ranked again by salient points, and the box is then looked for in each.
"""

from dataclasses import replace

import numpy as np

from shotseek.arrays import Rows
from shotseek.blas import one_blas_thread
from shotseek.media.stills import pack, unpack
from shotseek.search.ranking import Ranking
from shotseek.search.regions import locate
from shotseek.store.snapshot import Snapshot
from shotseek.values.pictures import RGB, Area
from shotseek.vision.keypoints import agreeing_matches, salient_points

_TRUST = 0.25
# Finding the box means decoding the hit's picture.
_LOCATED_AT_MOST = 100


class PlainBox:
    """Remembers each stored picture's answer, for the next yes or no."""

    hits = 50
    """How many are checked. Rank at least so many, or the order would depend on the limit."""

    def __init__(self, picture: RGB, area: Area) -> None:
        points = salient_points(unpack(pack(picture)))
        corner, size = np.reshape(area, (2, 2))
        inside = (points.places >= corner) & (points.places <= corner + size)
        self._wanted = points.select(inside.all(axis=1))
        self._picture, self._area = picture, area
        self._matches: dict[int, int] = {}
        self._places: dict[int, Area] = {}

    @one_blas_thread()
    def reranked(self, snapshot: Snapshot, ranking: Ranking) -> Ranking:
        """Scores only rise, towards 1. A single match is as likely chance, and earns nothing."""
        runs = list(ranking.runs)
        for place, run in enumerate(runs[: self.hits]):
            row = int(ranking.scores.rows[ranking.moments.places[run.peak]])
            share = 1 - max(self._matches_in(snapshot, row), 1) ** -_TRUST
            runs[place] = replace(run, score=run.score + share * max(1 - run.score, 0))
        return replace(ranking, runs=sorted(runs, key=lambda run: -run.score))

    def areas(self, snapshot: Snapshot, rows: Rows) -> list[Area]:
        """Where the box's colours gather in each of the first rows."""
        rows = rows[:_LOCATED_AT_MOST]
        ids = snapshot.pictures["id"][rows].tolist()
        if new := {id_: row for id_, row in zip(ids, rows, strict=True) if id_ not in self._places}:
            areas = locate(snapshot, self._picture, self._area, new.values())
            self._places.update(zip(new, areas, strict=True))
        return [self._places[id_] for id_ in ids]

    def _matches_in(self, snapshot: Snapshot, row: int) -> int:
        key = int(snapshot.pictures["id"][row])
        if key not in self._matches:
            seen = salient_points(unpack(snapshot.picture(row)))
            self._matches[key] = agreeing_matches(self._wanted, seen)
        return self._matches[key]
