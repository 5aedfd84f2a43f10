"""Pieces laid on a track, in whole frames. Out points are exclusive."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from shotseek.export.pieces import Piece, Source
from shotseek.export.text import writable
from shotseek.export.timecode import Clock, editing_rate, rate_name

_DEFAULT_RATE = Fraction(25)
# Timestamps are rounded, and a phone's wander, so a time this near a frame's start is its start.
_NEAR = 0.25


@dataclass(frozen=True)
class Media:
    source: Source
    clock: Clock
    origin: int
    """The timecode of the first frame, as a count."""
    length: int

    @property
    def name(self) -> str:
        return writable(self.source.path.name)


@dataclass(frozen=True)
class Mark:
    name: str
    first: int
    stop: int


@dataclass(frozen=True)
class Event:
    """`first`, `stop` and the marks count the file's frames from 0, and the rest the track's."""

    media: Media
    first: int
    stop: int
    record_in: int
    record_out: int
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class Timeline:
    clock: Clock
    events: list[Event]
    warnings: list[str]


def lay_out(pieces: Sequence[Piece]) -> Timeline:
    """The track runs at the fastest source's rate, so that it can hold every source's frames."""
    infos = {piece.source.info for piece in pieces if not piece.source.info.is_photo}
    clocks = {Clock.of(editing_rate(info.rate), info.timecode) for info in infos}
    rate = max((own.rate for own in clocks), default=_DEFAULT_RATE)
    clock = Clock(rate, drop=Clock(rate, True) in clocks and Clock(rate) not in clocks)
    warnings: list[str] = []
    media: dict[int, Media] = {}
    events, position = [], 0
    for piece in pieces:
        if id(piece.source) not in media:
            media[id(piece.source)] = _media(piece.source, clock, warnings)
        own = media[id(piece.source)]
        first, stop = _frames(piece.start, piece.end, own.clock.rate)
        if piece.place is not None:
            position = max(position, round(piece.place * rate))
        length = round((stop - first) * rate / own.clock.rate)
        marks = tuple(
            Mark(writable(marker.name), *_frames(marker.start, marker.end, own.clock.rate))
            for marker in piece.markers
        )
        events.append(Event(own, first, stop, position, position + length, marks))
        position += length
    if offline := [own.source.path for own in media.values() if not own.source.online]:
        more = f" and {len(offline) - 1} more" if offline[1:] else ""
        warnings.append(f"Offline, and linked where last seen: {offline[0]}{more}.")
    return Timeline(clock, events, warnings)


def _frames(start: float, end: float, rate: Fraction) -> tuple[int, int]:
    first = math.floor(start * rate + _NEAR)
    return first, max(math.ceil(end * rate - _NEAR), first + 1)


def _media(source: Source, track: Clock, warnings: list[str]) -> Media:
    info = source.info
    if source.lost_its_name:
        vacant = source.path.with_stem(f"{source.path.stem} (offline)")
        warnings.append(
            f"Another video now has the name {source.path}. The one meant is linked as "
            f"{vacant.name}, so relink it to your copy."
        )
        source = replace(source, path=vacant)
    if info.is_photo:
        return Media(source, track, 0, track.day - 1)
    clock = Clock.of(editing_rate(info.rate), info.timecode)
    if abs(clock.rate / info.rate - 1) > 1e-3:
        warnings.append(
            f"{source.path} has a varying or unusual frame rate. Its times are rounded to "
            f"frames at {rate_name(clock.rate)} a second."
        )
    origin = clock.frames(info.timecode) if info.timecode else 0
    if origin is None:
        warnings.append(
            f"The timecode {info.timecode} of {source.path} does not fit its frame rate, so its "
            "times count from zero."
        )
    return Media(source, clock, origin or 0, _frames(0, info.duration, clock.rate)[1])
