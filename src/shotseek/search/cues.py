"""The terms of a query's weighted sum (Souvannavong et al. 2004, eq. 4).

Every cue scores on the scale of a cosine between pictures, so that cues can be added.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from shotseek.arrays import Floats, Mask, Rows
from shotseek.learn.feedback import rocchio
from shotseek.search import objects, words
from shotseek.search.view import View

# Words lie far from all pictures, and their cosines spread this many times less.
WORDS_SCALE = 3.0
# Words for something absent seldom beat the hubness of their nearest picture by this much.
_ABOVE_HUBNESS = 0.04
# Cosines that unrelated footage seldom reaches.
_ALIKE = {"meaning": 0.8, "color": 0.7, "texture": 0.7, "layout": 0.9}


@dataclass(frozen=True)
class Match:
    scores: Floats
    areas: Floats | None = None
    """Where an object lies in each picture."""


@dataclass(frozen=True)
class Cue(ABC):
    channel: str
    weight: float
    vector: Floats
    """Its product with a row of the channel is the score, or near enough for a shortlist."""

    @property
    def column(self) -> str:
        """The column that a row must have reached to be scored."""
        return self.channel

    @abstractmethod
    def match(self, view: View, rows: Rows) -> Match: ...

    @abstractmethod
    def is_convinced(self, view: View, rows: Rows, scores: Floats) -> Mask:
        """Which rows show what was asked for, and are not merely the nearest."""

    def refined(self, view: View, yes: Rows, no: Rows) -> Self:
        return self

    def margin(self, view: View, yes: Rows, others: Rows) -> float | None:
        """How far each yes scores above `others`, by a query that has not seen that yes."""
        rows = np.union1d(yes, others)
        scores, is_yes = self.match(view, rows).scores, np.isin(rows, yes)
        return float(scores[is_yes].mean() - scores[~is_yes].mean())


@dataclass(frozen=True)
class Words(Cue):
    """Feedback does not move words. It adds `Look` cues beside them."""

    is_sentence: bool

    def match(self, view: View, rows: Rows) -> Match:
        products = view.products(self.channel, rows, self.vector)
        return Match(products - WORDS_SCALE * words.hubness(view.snapshot, rows))

    def is_convinced(self, view: View, rows: Rows, scores: Floats) -> Mask:
        is_near = view.products(self.channel, rows, self.vector) >= WORDS_SCALE * words.WEAK_BELOW
        return is_near & (scores >= WORDS_SCALE * _ABOVE_HUBNESS)


@dataclass(frozen=True)
class Look(Cue):
    """Likeness to pictures in one channel."""

    examples: Floats
    """Unit vectors: the query's own picture if it has one, then those judged right."""

    def match(self, view: View, rows: Rows) -> Match:
        return Match(view.products(self.channel, rows, self.vector))

    def is_convinced(self, view: View, rows: Rows, scores: Floats) -> Mask:
        cosines = view.vectors(self.channel, rows) @ self.examples.T
        return np.asarray((cosines >= _ALIKE[self.channel]).any(axis=1))

    def refined(self, view: View, yes: Rows, no: Rows) -> Self:
        wanted = view.vectors(self.channel, yes)
        # One wrong hit is so near the query that moving fully away from it would undo the query.
        unwanted = view.vectors(self.channel, no) * (len(no) / (len(no) + 1))
        vector = rocchio(self.vector, wanted, unwanted)
        # With a picture and a yes, the sum has twice the length of either.
        vector /= max(len(self.examples) + bool(len(yes)), 1)
        return replace(self, vector=vector, examples=np.vstack([self.examples, wanted]))

    def margin(self, view: View, yes: Rows, others: Rows) -> float | None:
        if not len(self.examples) and len(yes) < 2:
            return None
        wanted = view.vectors(self.channel, yes)
        rest = (wanted.sum(axis=0) - wanted) / max(len(yes) - 1, 1)
        queries = (self.vector + rest) / (len(self.examples) + (len(yes) > 1))
        leads = wanted - view.vectors(self.channel, others).mean(axis=0)
        return float(np.vecdot(queries, leads).mean())


@dataclass(frozen=True)
class Thing(Cue):
    """What a box holds, matched against the parts of each picture."""

    query: objects.ObjectQuery

    @property
    def column(self) -> str:
        return "meaning.parts"

    def match(self, view: View, rows: Rows) -> Match:
        return Match(*objects.locate(view.snapshot, self.query, rows))

    def is_convinced(self, view: View, rows: Rows, scores: Floats) -> Mask:
        return scores >= objects.WEAK_BELOW

    def refined(self, view: View, yes: Rows, no: Rows) -> Self:
        query = objects.refine(view.snapshot, self.query, yes, no)
        return replace(self, query=query, vector=query.vector)
