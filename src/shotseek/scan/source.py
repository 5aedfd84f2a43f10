"""A video file, known by its content and divided into spans of work."""

import hashlib
import os
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from shotseek.media.table import Table, Tick, no_tick, read_table
from shotseek.values.videos import VideoInfo

SPAN_SECONDS = 30.0
MARGIN_SECONDS = 1.5
"""How far a span looks into its neighbours, to judge a transition at its border."""

# Bounds on a span's memory, at high frame rates and where keyframes are hours apart.
_USUAL_FRAMES, _MOST_FRAMES = 3_600, 12_000
# A copy in progress ends in packets that are incomplete.
_UNSETTLED_PACKETS = 4


@dataclass(frozen=True)
class Span:
    table: Table
    """Its own frames and its margins, numbered from 0."""
    offset: int
    """The file's number for the table's frame 0."""
    own: range
    """Its own frames, in the table's numbers."""

    @property
    def start(self) -> float:
        return float(self.table.times[self.own.start])

    @property
    def end(self) -> float:
        return float(self.table.times[self.own.stop])


@dataclass(frozen=True)
class Source:
    id: str
    """A hash of samples of every video packet: a move or a metadata edit leaves it alone."""
    info: VideoInfo
    spans: tuple[Span, ...]
    prefix: str
    """Recognises this content at the start of a longer file."""
    extends: bool
    """Whether the file begins with the content of `known_prefix`."""
    damage: str | None


def probe(
    path: str | os.PathLike[str], known_prefix: str | None = None, *, tick: Tick = no_tick
) -> Source:
    """Read the file's packets once. Raises Unsupported, Damaged or Unreadable."""
    table, info, damage = read_table(Path(path), tick)
    count = len(table.packets)
    known = int(known_prefix.partition(":")[0]) if known_prefix else 0
    return Source(
        id=_digest(table, count),
        info=info,
        spans=tuple(_span(table, *frames) for frames in pairwise(_borders(table))),
        prefix=_prefix(table, max(1, count - _UNSETTLED_PACKETS)),
        extends=0 < known <= count and _prefix(table, known) == known_prefix,
        damage=damage,
    )


def _digest(table: Table, count: int) -> str:
    columns = [table.packets[name][:count] for name in ("size", "sample", "checksum")]
    return hashlib.blake2b(np.array(columns, "<i8").tobytes(), digest_size=8).hexdigest()


def _prefix(table: Table, count: int) -> str:
    return f"{count}:{_digest(table, count)}"


def _borders(table: Table) -> list[int]:
    """Each lies one margin after a keyframe, so that no span decodes a GOP for its tail alone."""
    times = table.times
    places = np.searchsorted(times, times[table.keyframes] + MARGIN_SECONDS)
    borders = [0]
    while True:
        last = borders[-1]
        due = min(int(np.searchsorted(times, times[last] + SPAN_SECONDS)), last + _USUAL_FRAMES)
        following = places[np.searchsorted(places, due) :]
        border = min(int(following[0]) if len(following) else table.frames, last + _MOST_FRAMES)
        if border >= table.frames or table.frames - border < (border - last) / 4:
            return [*borders, table.frames]
        borders.append(border)


def _span(table: Table, first: int, stop: int) -> Span:
    times = table.times
    before = int(np.searchsorted(times, times[first] - MARGIN_SECONDS + 1e-6, "right")) - 1
    after = int(np.searchsorted(times, times[stop] + MARGIN_SECONDS)) + 1
    begin, end = max(0, min(before, first - 1)), min(after, table.frames)
    return Span(table.part(begin, end), begin, range(first - begin, stop - begin))
