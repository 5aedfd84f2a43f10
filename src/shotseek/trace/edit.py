"""Taking an edited clip apart: find one frame's source, follow it both ways, and go on."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from shotseek.trace.follow import PATIENCE, REACH, Lead, follow
from shotseek.trace.pictures import Framing
from shotseek.trace.pieces import Piece, add_piece
from shotseek.trace.reel import Reel
from shotseek.trace.sources import Sources
from shotseek.trace.still import sightings
from shotseek.values.traces import Match

_PAST_CUT = 0.08
"""The first frames after a cut are often the worst coded."""
_PROBE_EVERY = 0.3
_SHORT = 0.6
"""A piece of fewer seconds must rest on a frame that would pass as a still."""
_WORTH_FOLLOWING = 0.5


def trace_edit(sources: Sources, reel: Reel, reached: Callable[[float], None]) -> list[Match]:
    """The pieces in query order. `reached` hears the query time that tracing has come to."""
    pieces: list[Piece] = []
    number = 0
    while reel.has(number):
        reached(reel.times[number])
        reel.release(before=reel.times[number] - REACH)
        piece = max(_pieces_at(sources, reel, number), key=lambda one: one.worth, default=None)
        if piece is None:
            number = _next_probe(reel, number, _PROBE_EVERY)
            continue
        while piece:
            add_piece(pieces, piece, reel)
            last = piece.steps[-1].number
            reached(reel.times[last])
            piece = _sequel(reel, piece)
        number = _next_probe(reel, last + 1, _PAST_CUT)
    return [piece.match(reel) for piece in pieces]


def _next_probe(reel: Reel, number: int, seconds: float) -> int:
    later = reel.after(number, seconds)
    return later if reel.has(later) or later - 1 <= number else later - 1


def _pieces_at(sources: Sources, reel: Reel, number: int) -> Iterator[Piece]:
    framing = Framing.of(reel[number])
    for seen in sightings(sources, reel[number]):
        if seen.mismatch > _WORTH_FOLLOWING:
            continue
        middle = (seen.start + seen.end) / 2 if seen.source.period else 0.0
        lead = Lead(seen.source, number, middle - reel.times[number], framing, seen.window)
        piece = Piece(lead, follow(reel, lead))
        if not piece.steps:
            continue
        if piece.seconds(reel) < _SHORT:
            if seen.is_source and (seen.source.is_readable or len(reel.times) < 5):
                yield piece
        elif piece.mismatch < lead.standard.typical:
            yield piece


def _sequel(reel: Reel, piece: Piece) -> Piece | None:
    """More of a piece that was followed as far as one lead may go."""
    last = piece.steps[-1]
    time = reel.times[last.number]
    if time - reel.times[piece.lead.number] < REACH - 2 * PATIENCE:
        return None
    reel.release(before=time - PATIENCE)
    offset = (last.start + last.end) / 2 - time if piece.lead.source.period else 0.0
    lead = replace(piece.lead, number=last.number, offset=offset)
    steps = follow(reel, lead)
    return Piece(lead, steps) if steps and steps[-1].number > last.number else None
