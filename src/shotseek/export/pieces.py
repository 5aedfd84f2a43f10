"""Results of every kind as stretches of source videos."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

from shotseek.errors import UsageError
from shotseek.values.hits import Hit
from shotseek.values.selects import Select
from shotseek.values.tags import ClipTag
from shotseek.values.traces import Match
from shotseek.values.videos import Shot, VideoInfo

Result: TypeAlias = Hit | ClipTag | Match | Shot | Select

STILL_SECONDS = 3.0


@dataclass(frozen=True)
class Source:
    path: Path
    info: VideoInfo
    online: bool = True
    keyframe: Callable[[float], bytes] | None = None
    """The stored JPEG of the moment at a time."""

    @property
    def lost_its_name(self) -> bool:
        """Whether another video now lies at its path, as on a camera card that was used again."""
        return not self.online and self.path.is_file()


@dataclass(frozen=True)
class Marker:
    name: str
    start: float
    end: float


@dataclass(frozen=True)
class Piece:
    source: Source
    start: float
    end: float
    time: float
    """The frame that stands for it."""
    caption: str = ""
    markers: tuple[Marker, ...] = ()
    place: float | None = None
    """Where it begins on the timeline. None is right after the piece before."""
    is_keyframe: bool = False


def pieces_of(
    results: Sequence[Result],
    find: Callable[[Result], Source | None],
    handles: float,
    whole_clips: bool,
) -> tuple[list[Piece], list[str]]:
    """The pieces, and warnings. A tagged clip comes whole, or else as each tag's best moment."""
    sources = _sources(results, find)
    pieces, warnings = [], []
    tagged: dict[str, list[tuple[ClipTag, Source]]] = defaultdict(list)
    for result, source in zip(results, sources, strict=True):
        if not isinstance(result, ClipTag):
            pieces.append(_piece(result, source))
        elif result.present:
            tagged[result.video].append((result, source))
    for found in tagged.values():
        pieces += _tagged([tag for tag, _ in found], found[0][1], whole_clips)
    if any(isinstance(result, Match) and result.mirrored for result in results):
        warnings.append("Mirrored pieces are marked, and play as the source has them.")
    pairs = zip(results, sources, strict=True)
    if any(
        isinstance(result, Match) and _changed_speed(result, source) for result, source in pairs
    ):
        warnings.append(
            "Pieces that the edit speeds up or slows down are marked with their speed. Each starts "
            "in its place and plays at normal speed, so it is cut short or leaves a gap."
        )
    if handles and any(piece.place is not None for piece in pieces):
        warnings.append("Handles were left out, so that each piece stays where the edit has it.")
    elif handles:
        pieces = [_with_handles(piece, handles) for piece in pieces]
    return pieces, warnings


def _sources(results: Sequence[Result], find: Callable[[Result], Source | None]) -> list[Source]:
    from shotseek.media.info import read_info

    ends: dict[Path, float] = defaultdict(float)
    for result in results:
        if isinstance(result, Shot):
            ends[result.path] = max(ends[result.path], result.end)
    read: dict[Path, Source] = {}

    def from_file(path: Path) -> Source:
        if path not in read:
            info = read_info(path)
            # Headers can be wrong, and shots were measured.
            duration = max(info.duration, ends[path])
            if ends[path] and info.duration - ends[path] < 1:
                duration = ends[path]
            read[path] = Source(path.absolute(), replace(info, duration=duration))
        return read[path]

    return [find(result) or from_file(Path(result.path)) for result in results]


def _piece(result: Hit | Match | Shot | Select, source: Source) -> Piece:
    start, end = _within(source, result.start, result.end)
    piece = Piece(source, start, end, start)
    match result:
        case Hit():
            return replace(
                piece, time=result.time, caption=f"score {result.score:.3f}", is_keyframe=True
            )
        case Shot():
            return replace(piece, time=(start + end) / 2)
        case Select(note=note):
            return replace(piece, caption=note, markers=(Marker(note, start, end),) * bool(note))
        case Match():
            length = result.query_end - result.query_start
            marks = ["mirrored"] * result.mirrored
            if length and source.info.is_photo:
                end = length
            elif speed := _changed_speed(result, source):
                # At its own speed the whole piece would push all that follows out of place.
                end = min(end, start + length)
                marks.append(f"speed {speed:.0%}")
            return replace(
                piece,
                end=end,
                caption=f"score {result.score:.2f}{', mirrored' * result.mirrored}",
                markers=tuple(Marker(mark, start, end) for mark in marks),
                place=result.query_start if length else None,
            )


def _changed_speed(match: Match, source: Source) -> float | None:
    """How fast the edit plays its source, unless that is within rounding of the source's own."""
    shown, taken = match.query_end - match.query_start, match.end - match.start
    if not shown or source.info.is_photo or abs(taken - shown) < 2.5 / source.info.rate:
        return None
    return taken / shown


def _within(source: Source, start: float, end: float) -> tuple[float, float]:
    if source.info.is_photo:
        return 0.0, STILL_SECONDS
    # A file that is still being written may state no length.
    duration = source.info.duration or math.inf
    if not (0 <= start < duration and start < end < math.inf):
        raise UsageError(
            f"{start:g} s to {end:g} s is not a stretch of {source.path}, which lasts "
            f"{source.info.duration:g} s. Put the in point before the out point, inside the video."
        )
    return start, min(end, duration)


def _tagged(tags: Sequence[ClipTag], source: Source, whole_clips: bool) -> Iterator[Piece]:
    whole = _within(source, 0, source.info.duration)
    markers = []
    for tag in tags:
        best = tag.moments[0] if tag.moments and not source.info.is_photo else None
        start, end = (best.start, best.end) if best else whole
        markers.append(Marker(tag.tag, start, end))
        if not whole_clips:
            who = "labelled" if tag.source == "person" else f"{tag.score:.2f}"
            time = best.time if best else start
            yield Piece(source, start, end, time, f"{tag.tag}, {who}", is_keyframe=True)
    if whole_clips:
        yield Piece(source, *whole, 0.0, markers=tuple(markers))


def _with_handles(piece: Piece, handles: float) -> Piece:
    if piece.source.info.is_photo:
        return piece
    # Whole frames, so that both ends grow alike and stay on frame boundaries.
    rate = piece.source.info.rate
    extra = float(round(handles * rate) / rate)
    end = max(piece.end, min(piece.end + extra, piece.source.info.duration))
    return replace(piece, start=max(piece.start - extra, 0.0), end=end)
