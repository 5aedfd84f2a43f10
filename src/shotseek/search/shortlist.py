"""The few rows of a large library that are worth scoring exactly."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from shotseek.arrays import Floats, Mask, Rows
from shotseek.search import words
from shotseek.search.cues import WORDS_SCALE, Cue, Words
from shotseek.search.view import View

if TYPE_CHECKING:
    from shotseek.spaces.codes import Codes, Probe

SHORTLIST = 128
"""Rows enough to hold the exact first twenty."""
# The first block of a code is rough, so this many rows, or this many for each one kept, go on.
_SECOND_LOOK = 8_000
_SECOND_LOOK_EACH = 8
_SAMPLE_EVERY = 61
# Lighter channels reorder the best rows, but seldom decide which those are.
_SCANNED_ABOVE = 1 / 3


class _Estimate:
    """One channel's share of the score, less a constant. Rows past its codes are exact."""

    def __init__(self, view: View, channel: str, vector: Floats) -> None:
        self._view, self._channel, self._vector = view, channel, vector
        self._coded = view.coded(channel)
        self._probe: Probe | None = None
        if self._coded and (arrays := view.snapshot.space(f"{channel}.codes")):
            from shotseek.spaces.codes import CodeSpace

            self._probe = CodeSpace.from_arrays(arrays).probe(vector)
            self._constant = float(arrays["mean"] @ vector)
        else:
            self._constant = float(view.products(channel, view.sample(channel), vector).mean())

    def add_first_to_all(self, scores: Floats) -> None:
        if self._probe:
            self._probe.add_all(self._codes("codes"), scores[: self._coded])
        rest = np.arange(self._coded, self._view.snapshot.covered(self._channel))
        scores[rest] += self._exact(rest)

    def add_first(self, rows: Rows, scores: Floats) -> None:
        coded = rows[: rows.searchsorted(self._coded)]
        if self._probe:
            self._probe.add_rows(self._codes("codes"), 0, coded, scores)
        known = self._view.within(self._channel, rows)
        scores[len(coded) : len(known)] += self._exact(known[len(coded) :])

    def add_rest(self, rows: Rows, scores: Floats) -> None:
        coded = self._view.within(f"{self._channel}.codes.rest", rows)
        if self._probe and len(coded):
            self._probe.add_rows(self._codes("codes.rest"), 1, coded, scores)

    def _codes(self, name: str) -> Codes:
        return self._view.column(f"{self._channel}.{name}")

    def _exact(self, rows: Rows) -> Floats:
        return self._view.products(self._channel, rows, self._vector) - self._constant


def shortlist(view: View, cues: Sequence[Cue], allowed: Mask, count: int) -> Rows:
    """The `count` allowed rows that the codes rank highest, ascending."""
    scores = np.zeros(len(allowed), np.float32)
    vectors: dict[str, Floats] = {}
    weights: dict[str, float] = {}
    for cue in cues:
        vectors[cue.channel] = vectors.get(cue.channel, np.float32(0)) + cue.weight * cue.vector
        weights[cue.channel] = weights.get(cue.channel, 0) + cue.weight
        if isinstance(cue, Words):
            hubness = words.hubness(view.snapshot, slice(None))
            np.multiply(hubness, -cue.weight * WORDS_SCALE, out=scores[: len(hubness)])
    estimates = {name: _Estimate(view, name, vector) for name, vector in vectors.items()}
    # Only channels that reach every row can make a lighter one needless.
    reach = max(map(view.snapshot.covered, weights))
    heaviest = max(w for name, w in weights.items() if view.snapshot.covered(name) >= 0.9 * reach)
    scanned = {name for name, weight in weights.items() if weight > _SCANNED_ABOVE * heaviest}
    for name in sorted(scanned):
        estimates[name].add_first_to_all(scores)
    rows = _about_best(scores, allowed, max(_SECOND_LOOK, _SECOND_LOOK_EACH * count))
    scores = scores[rows]
    for name, estimate in estimates.items():
        if name not in scanned:
            estimate.add_first(rows, scores)
        estimate.add_rest(rows, scores)
    if len(rows) <= count:
        return rows
    return np.sort(rows[np.argpartition(scores, -count)[-count:]])


def _about_best(scores: Floats, allowed: Mask, count: int) -> Rows:
    """A threshold read off a sample spares partitioning every score."""
    sample = scores[::_SAMPLE_EVERY][allowed[::_SAMPLE_EVERY]]
    place = count // _SAMPLE_EVERY + 1
    if len(sample) <= place:
        return np.flatnonzero(allowed)
    rows = np.flatnonzero(scores >= np.partition(sample, -place)[-place])
    return rows[allowed[rows]]
