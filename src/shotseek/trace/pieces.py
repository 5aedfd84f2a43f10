"""The pieces of an edit: where one gives way to the next, and their in and out points."""

from dataclasses import dataclass, replace
from statistics import median

import numpy as np

from shotseek.trace.follow import PATIENCE, Lead, Step
from shotseek.trace.reel import Reel
from shotseek.values.traces import Match

_MISSED = 0.6
"""What a query frame costs a piece that does not explain it."""
_RETIMED = 0.85
"""A pan over one held frame can pass for another pan over the same still."""


@dataclass(frozen=True)
class Piece:
    lead: Lead
    steps: list[Step]

    @property
    def mismatch(self) -> float:
        mismatches = [step.mismatch for step in self.steps]
        return float(np.quantile(mismatches, self.lead.standard.share))

    @property
    def worth(self) -> float:
        """Greater for a longer piece, for a closer one, and for one at its source's own speed."""
        fit = sum(self.lead.standard.worst - step.mismatch for step in self.steps)
        retimed = self.lead.source.period and self._steady_offset() is None
        return fit * _RETIMED if retimed else fit

    def seconds(self, reel: Reel) -> float:
        return reel.end(self.steps[-1].number) - reel.times[self.steps[0].number]

    def match(self, reel: Reel) -> Match:
        source = self.lead.source
        first, last = self.steps[0], self.steps[-1]
        query = reel.times[first.number], reel.end(last.number)
        span = self._span(*query) if source.period else (0.0, 0.0)
        return source.match(query, span, 1 - self.mismatch, self.lead.window)

    def _span(self, query_start: float, query_end: float) -> tuple[float, float]:
        first, last, period = self.steps[0], self.steps[-1], self.lead.source.period
        offset = self._steady_offset()
        if offset is None:
            return first.start, last.end
        start, end = query_start + offset, query_end + offset
        if not self.lead.source.is_readable:
            return round(start / period) * period, round(end / period) * period
        # Where little moves, the frames at the ends say less than those between.
        slip = int((start - (first.start + first.end) / 2) / period)
        start = first.start + slip * period
        return start, start + max(round((query_end - query_start) / period), 1) * period

    def _steady_offset(self) -> float | None:
        """Source time less query time, unless the piece plays at another speed."""
        numbers, offsets, weights = np.array(
            [(step.number, step.offset, step.certainty + 1e-6) for step in self.steps]
        ).T
        middle = np.quantile(offsets, 0.5, weights=weights, method="inverted_cdf")
        frame = median(step.end - step.start for step in self.steps)
        if len(numbers) > 2:
            line = np.polynomial.Polynomial.fit(numbers, offsets, 1, w=np.sqrt(weights))(numbers)
            drifts = weights @ np.abs(offsets - line) < 0.7 * weights @ np.abs(offsets - middle)
            if drifts and np.ptp(line) > 1.5 * frame:
                return None
        near = np.abs(offsets - middle) <= 1.01 * frame
        return float(np.average(offsets[near], weights=weights[near]))


def add_piece(pieces: list[Piece], piece: Piece, reel: Reel) -> None:
    """Append a piece that ends after all the others, and may begin within them."""
    while pieces:
        earlier = pieces.pop()
        if _continues(earlier, piece, reel):
            later = [step for step in piece.steps if step.number > earlier.steps[-1].number]
            piece = replace(piece, steps=earlier.steps + later)
            break
        cut = _cut(earlier, piece)
        piece = replace(piece, steps=[step for step in piece.steps if step.number >= cut])
        if kept := [step for step in earlier.steps if step.number < cut]:
            pieces.append(replace(earlier, steps=kept))
            break
    pieces.append(piece)


def _continues(earlier: Piece, later: Piece, reel: Reel) -> bool:
    last = earlier.steps[-1]
    following = next(step for step in later.steps if step.number > last.number)
    elapsed = reel.times[following.number] - reel.times[last.number]
    if earlier.lead.source is not later.lead.source or elapsed > 2 * PATIENCE:
        return False
    if (earlier.lead.window[1, 1] < 0) != (later.lead.window[1, 1] < 0):
        return False
    slack = 1.5 * earlier.lead.source.period
    return following.start - slack < last.end + elapsed < following.end + 2 * slack


def _cut(earlier: Piece, later: Piece) -> int:
    """The query frame from which the later piece is the better account."""
    numbers = range(later.steps[0].number, earlier.steps[-1].number + 1)
    if not numbers:
        return numbers.start
    old, new = (
        {step.number: step.mismatch for step in piece.steps[-len(numbers) - len(later.steps) :]}
        for piece in (earlier, later)
    )
    # A tie goes to the later piece, since one piece is likelier than two.
    gains = [1.1 * old.get(number, _MISSED) - new.get(number, _MISSED) for number in numbers]
    return numbers.start + int(np.argmin(np.cumsum([0, *gains])))
