"""The best runs of moments for a set of cues, in a library of any size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from shotseek.search.cues import Cue, Thing
from shotseek.search.runs import Run, runs
from shotseek.search.scoring import (
    CONTEXT_SECONDS,
    Moments,
    Scores,
    context_share,
    gather_moments,
    score_rows,
)
from shotseek.search.shortlist import SHORTLIST, shortlist
from shotseek.search.view import Mask, Rows, View

_PARTS_MATCHED_UP_TO = 20_000
_PARTS_SHORTLIST = 2_000
_REACH_ROWS = 24


@dataclass(frozen=True)
class Plan:
    """A query, ready to be ranked."""

    cues: Sequence[Cue]
    allowed: Mask
    yes: Rows
    unwanted: Rows
    """Keyframes whose runs are no answer: those judged wrong, and the query's own."""
    per_video: bool = False


@dataclass(frozen=True)
class Ranking:
    scores: Scores
    moments: Moments
    runs: list[Run]


def rank(view: View, plan: Plan, wanted: int) -> Ranking:
    context = context_share(plan.cues)
    count = int(np.count_nonzero(plan.allowed))
    has_parts = any(isinstance(cue, Thing) for cue in plan.cues)
    has_codes = any(view.coded(cue.channel) for cue in plan.cues)
    depth = max(_PARTS_SHORTLIST if has_parts else SHORTLIST, 1 << (6 * wanted).bit_length())
    if has_codes or (has_parts and count > _PARTS_MATCHED_UP_TO):
        # Context reorders the hits, so more of them are looked at than are returned.
        enough = 3 * wanted if context else wanted
        while 2 * depth < count:
            first = _ranked(view, plan, shortlist(view, plan.cues, plan.allowed, depth), 0, enough)
            if len(first.runs) == enough:
                return _ranked(view, plan, _surroundings(view, plan, first), context, wanted)
            # A few long takes have filled the shortlist.
            depth *= 8
    return _ranked(view, plan, np.flatnonzero(plan.allowed), context, wanted)


def _ranked(view: View, plan: Plan, rows: Rows, context: float, wanted: int) -> Ranking:
    scores = score_rows(view, plan.cues, rows)
    moments = gather_moments(view, scores, context)
    return Ranking(scores, moments, list(islice(_answers(plan, moments), wanted)))


def _answers(plan: Plan, moments: Moments) -> Iterator[Run]:
    yes, unwanted = set(plan.yes.tolist()), set(plan.unwanted.tolist())
    videos = set()
    for run in runs(moments.timeline):
        keyframes = moments.keyframes[run.start : run.stop].tolist()
        video = moments.timeline.videos[run.peak]
        marked = yes.intersection(keyframes)
        if video in videos or not (marked or unwanted.isdisjoint(keyframes)):
            continue
        if plan.per_video:
            videos.add(video)
        # A hit that was judged keeps its id, wherever its peak has moved.
        yield replace(run, peak=run.start + keyframes.index(min(marked))) if marked else run


def _surroundings(view: View, plan: Plan, ranking: Ranking) -> Rows:
    """The rows of these runs, and those close enough to extend them or to be their context."""
    table, moments = view.snapshot.pictures, ranking.moments
    inside = np.concatenate([np.arange(run.start, run.stop) for run in ranking.runs])
    ends = moments.keyframes[[place for run in ranking.runs for place in (run.start, run.stop - 1)]]
    near = (ends[:, None] + np.arange(-_REACH_ROWS, _REACH_ROWS + 1)).clip(0, len(table) - 1)
    around, own = table.take(near), table.take(ends[:, None])
    belongs = around["shot"] == own["shot"]
    if context_share(plan.cues):
        belongs |= np.abs(around["time"] - own["time"]) <= CONTEXT_SECONDS
    belongs &= (around["video"] == own["video"]) & plan.allowed[near]
    return np.union1d(ranking.scores.rows[moments.places[inside]], near[belongs])
