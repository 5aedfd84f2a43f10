"""The best runs of moments for a set of cues, in a library of any size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from shotseek.arrays import Mask, Rows
from shotseek.search.cues import Cue, Thing
from shotseek.search.runs import Run, runs
from shotseek.search.scoring import (
    CONTEXT_SECONDS,
    Moments,
    Scorer,
    Scores,
    gather_moments,
)
from shotseek.search.shortlist import SHORTLIST, shortlist
from shotseek.search.view import View
from shotseek.store.columns import Array

_PARTS_MATCHED_UP_TO = 20_000
_PARTS_SHORTLIST = 2_000
# In rows.
_PICTURES_A_MOMENT = 4
_FIRST_REACH, _LONGEST_REACH, _CONTEXT_REACH = 8, 512, 32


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
    scorer: Scorer
    scores: Scores
    moments: Moments
    runs: list[Run]


def part_candidates(view: View, thing: Thing, allowed: Mask) -> Rows:
    """The rows whose parts a box is matched against."""
    if np.count_nonzero(allowed) <= _PARTS_MATCHED_UP_TO:
        return np.flatnonzero(allowed)
    return shortlist(view, [thing], allowed, _PARTS_SHORTLIST)


def rank(view: View, plan: Plan, wanted: int) -> Ranking:
    scorer, count = Scorer(view, plan.cues), int(np.count_nonzero(plan.allowed))
    has_parts = any(isinstance(cue, Thing) for cue in plan.cues)
    has_codes = any(view.coded(cue.channel) for cue in plan.cues)
    if count > _PARTS_MATCHED_UP_TO if has_parts else has_codes:
        # Context reorders the hits, so more of them are looked at than are returned.
        enough = 3 * wanted if scorer.context else wanted
        depth = max(_PARTS_SHORTLIST if has_parts else SHORTLIST, 1 << (4 * enough).bit_length())
        while 2 * depth < count:
            listed = scorer.score(shortlist(view, plan.cues, plan.allowed, depth))
            ranking = _completed(plan, scorer, listed, enough)
            if len(ranking.runs) == enough and ranking.runs[-1].score >= listed.total.min():
                return _in_context(plan, ranking, wanted) if scorer.context else ranking
            # A few long takes have filled the shortlist.
            depth *= 4
    scores = scorer.score(np.flatnonzero(plan.allowed))
    return _ranked(plan, scorer, scores, wanted, in_context=True)


def _ranked(
    plan: Plan, scorer: Scorer, scores: Scores, wanted: int, *, in_context: bool
) -> Ranking:
    moments = gather_moments(scorer, scores, in_context=in_context)
    return Ranking(scorer, scores, moments, list(islice(_answers(plan, moments), wanted)))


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


def _completed(plan: Plan, scorer: Scorer, scores: Scores, wanted: int) -> Ranking:
    """Score outwards from the best runs, until none ends merely because the scored rows do."""
    table, reach = scorer.view.snapshot.pictures, _FIRST_REACH
    while True:
        ranking = _ranked(plan, scorer, scores, wanted, in_context=False)
        ends = _ends(ranking)
        near, is_kin = _near(table, plan, ends, _PICTURES_A_MOMENT)
        ends = ends[(is_kin & np.isin(near, scores.rows, invert=True, kind="sort")).any(axis=1)]
        if not len(ends):
            return ranking
        near, is_kin = _near(table, plan, ends, reach)
        scores = scores.joined(scorer.score(np.setdiff1d(near[is_kin], scores.rows)))
        reach = min(4 * reach, _LONGEST_REACH)


def _in_context(plan: Plan, ranking: Ranking, wanted: int) -> Ranking:
    """Rank these runs again, alone with their surroundings."""
    scorer, scores, moments = ranking.scorer, ranking.scores, ranking.moments
    table = scorer.view.snapshot.pictures
    near, is_kin = _near(table, plan, _ends(ranking), _CONTEXT_REACH, within=CONTEXT_SECONDS)
    inside = np.concatenate([moments.places[run.start : run.stop] for run in ranking.runs])
    rows = np.union1d(scores.rows[inside], near[is_kin])
    scores = scores.joined(scorer.score(np.setdiff1d(rows, scores.rows)))
    return _ranked(plan, scorer, scores.at(scores.rows.searchsorted(rows)), wanted, in_context=True)


def _ends(ranking: Ranking) -> Rows:
    places = {place for run in ranking.runs for place in (run.start, run.stop - 1)}
    return ranking.moments.keyframes[list(places)]


def _near(
    table: Array, plan: Plan, rows: Rows, reach: int, within: float | None = None
) -> tuple[Rows, Mask]:
    """The rows either side of each, and which share its shot, or lie `within` seconds of it."""
    near = (rows[:, None] + np.arange(-reach, reach + 1)).clip(0, len(table) - 1)
    around, own = table.take(near), table.take(rows[:, None])
    if within is None:
        is_kin = around["shot"] == own["shot"]
    else:
        is_kin = np.abs(around["time"] - own["time"]) <= within
    return near, is_kin & (around["video"] == own["video"]) & plan.allowed[near]
