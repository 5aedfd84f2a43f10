"""Answers to queries on one library."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from shotseek.arrays import Mask, Rows
from shotseek.encoder.siglip import Encoder
from shotseek.errors import ShotseekError
from shotseek.search.asking import Asker, Seen
from shotseek.search.cues import Cue
from shotseek.search.feedback import with_feedback
from shotseek.search.hits import as_hits, newest_videos
from shotseek.search.ranking import Plan, rank
from shotseek.search.recent import Recent
from shotseek.search.scoring import Scorer, gather_moments
from shotseek.search.view import UnitCopies, View
from shotseek.store.filters import keys_passing
from shotseek.store.snapshot import Snapshot
from shotseek.values.hits import Filters, Hit, Query, Relevance
from shotseek.values.pictures import Role

_ASKS_FOR_BLANK = re.compile(
    r"\b(blank|black|white|gr[ae]y|red|green|blue|solid|empty) (frame|screen|picture|image)s?\W*$"
    r"|^\W*(blank|black)\W*$",
    re.IGNORECASE,
)


class Searcher:
    """Holds what one query leaves that speeds the next. Safe to share among threads.

    `tagged` is the keys of the videos that have the tag in a query's filters.
    """

    def __init__(self, encoder: Callable[[], Encoder]) -> None:
        self._asker = Asker(encoder)
        self._copies = UnitCopies()
        self._filtered: Recent[Mask] = Recent(4)

    def find(
        self, snapshot: Snapshot, query: Query, tagged: Collection[int] | None, page: slice
    ) -> list[Hit]:
        view = self.view(snapshot)
        plan, seen = self.plan(view, query, tagged)
        if not plan.cues:
            return newest_videos(snapshot, plan.allowed, page, query.filters.folder)
        if not plan.allowed.any():
            return []
        if box := seen.plain_box:
            ranking = box.reranked(snapshot, rank(view, plan, max(page.stop, box.hits)))
        else:
            ranking = rank(view, plan, page.stop)
        shown = replace(ranking, runs=ranking.runs[page])
        return as_hits(snapshot, shown, plan.yes, box.areas if box else None, query.filters.folder)

    def relevance(self, snapshot: Snapshot, query: Query, video_id: str) -> list[Relevance]:
        video = snapshot.known_video(video_id)
        view = self.view(snapshot)
        plan, _ = self.plan(view, replace(query, filters=Filters()), None)
        rows = snapshot.rows_of(video.key)
        rows = rows[snapshot.pictures["role"][rows] != Role.NEIGHBOUR]
        if not plan.cues or not len(rows):
            return []
        scorer = Scorer(view, plan.cues)
        scores = scorer.score(rows)
        scores.total[~plan.allowed[rows]] = min(scorer.typical, scores.total.min())
        moments = gather_moments(scorer, scores)
        times = moments.pictures[["start", "end", "time"]].tolist()
        return [
            Relevance(snapshot.hit_id(row), start, end, time, score)
            for row, (start, end, time), score in zip(
                moments.keyframes.tolist(), times, moments.timeline.scores.tolist(), strict=True
            )
        ]

    def view(self, snapshot: Snapshot) -> View:
        return View(snapshot, self._copies)

    def plan(self, view: View, query: Query, tagged: Collection[int] | None) -> tuple[Plan, Seen]:
        """A query that asks for nothing gets no cues."""
        snapshot = view.snapshot
        no = _resolved(snapshot, query.no)
        yes = np.setdiff1d(_resolved(snapshot, query.yes), no)
        cues: list[Cue] = [self._asker.words(view, query.words)] if query.words else []
        seen = Seen((), is_blank=False)
        if query.like is not None:
            seen = self._asker.picture(view, query.like, query.box)
        if cues or seen.cues or len(yes):
            cues = with_feedback(view, [*cues, *seen.cues], yes, no)
        if not cues and (query.like is not None or len(yes)):
            raise ShotseekError(
                "No picture in this library has been described yet. "
                "Run `shotseek index`, or wait for the one that is running."
            )
        wants_blank = seen.is_blank or view.any_blank(yes)
        wants_blank |= bool(_ASKS_FOR_BLANK.search(query.words or ""))
        allowed = self._allowed(view, query.filters, tagged, blank=wants_blank)
        described = max((snapshot.covered(cue.column) for cue in cues), default=len(allowed))
        if described < len(allowed):
            allowed = allowed.copy()
            allowed[described:] = False
        own = _resolved(snapshot, [query.like] if isinstance(query.like, str) else [])
        return Plan(cues, allowed, yes, np.union1d(no, own), query.per_video), seen

    def _allowed(
        self, view: View, filters: Filters, tagged: Collection[int] | None, *, blank: bool
    ) -> Mask:
        snapshot, rows = view.snapshot, view.searchable(blank=blank)
        if filters == Filters():
            return rows

        def filtered() -> Mask:
            keys = keys_passing(snapshot, filters, tagged)
            return rows & np.isin(snapshot.pictures["video"], np.fromiter(keys, np.int32))

        return self._filtered.get((snapshot.version, filters, blank, tuple(tagged or ())), filtered)


def _resolved(snapshot: Snapshot, hit_ids: Iterable[str]) -> Rows:
    rows = set()
    for hit_id in hit_ids:
        # A saved search outlives the videos that were judged in it.
        with suppress(ShotseekError):
            rows.add(snapshot.resolve(hit_id))
    return np.array(sorted(rows), np.intp)
