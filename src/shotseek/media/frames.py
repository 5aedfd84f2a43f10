"""Frames by time, without reading the whole file. Times count from the first displayed frame."""

import heapq
import math
import os
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from shotseek.errors import UsageError
from shotseek.media.color import Painter
from shotseek.media.opening import open_video
from shotseek.media.packets import (
    decode,
    first_frame,
    hides_display_order,
    read_packets,
    stated_rate,
)
from shotseek.values.pictures import RGB

# Times that were rounded to milliseconds still name their frame.
_SLACK = 1e-3
# MPEG-TS seeks land after the target, or between keyframes.
_SEEK_EARLIER_BY = (0, 1, 4, 16)
_LONGEST = 1e7


def frame_at(path: str | os.PathLike[str], seconds: float) -> RGB:
    """The frame that is on screen at that time, at full size."""
    if not 0 <= seconds < _LONGEST:
        raise UsageError(f"{seconds} is not a time in {os.fspath(path)}. Give seconds from 0.")
    for _, picture in frames_between(path, seconds, seconds):
        return picture
    raise UsageError(f"{os.fspath(path)} ends before {seconds:g} s. Give an earlier time.")


def frames_between(
    path: str | os.PathLike[str], start: float, end: float, longest: int | None = None
) -> Iterator[tuple[float, RGB]]:
    """The frame on screen at `start`, and each that appears after it and before `end`."""
    with open_video(path) as (_, stream):
        painter = Painter(stream)
    for time, frame in _decoded_between(path, start, end):
        yield time, painter.paint(frame, longest)


def steady_frames(
    path: Path, start: float, end: float, rate: Fraction, longest: int | None = None
) -> Iterator[RGB]:
    """What is on screen at each tick of `rate`. If the file ends early, its last frame is held."""
    with open_video(path) as (_, stream):
        painter = Painter(stream)
    frames = _decoded_between(path, start, end, threads=0)
    showing = next(frames, None)
    if showing is None:
        raise UsageError(f"{path} ends before {start:g} s. Give an earlier time.")
    coming, picture = next(frames, None), None
    for tick in range(max(1, math.ceil((end - start - _SLACK) * rate))):
        while coming and coming[0] <= start + tick / rate + _SLACK:
            showing, coming, picture = coming, next(frames, None), None
        if picture is None:
            picture = painter.paint(showing[1], longest)
        yield picture


def _decoded_between(
    path: str | os.PathLike[str], start: float, end: float = math.inf, *, threads: int = 1
) -> Iterator[tuple[float, VideoFrame]]:
    """`frames_between`, before the frames are turned and coloured. No `threads` means all."""
    showing: tuple[float, VideoFrame] | None = None
    begun = False
    for time, frame in _decoded_from(path, start, threads):
        if not begun and time <= start + _SLACK:
            showing = time, frame
            continue
        if not begun and showing:
            yield showing
        if time >= end - _SLACK and (begun or showing):
            return
        begun = True
        yield time, frame
    if not begun and showing:
        time, frame = showing
        held = float(frame.duration * frame.time_base) if frame.time_base else 0.0
        if start <= time + max(held, 0.25):
            yield showing


def _decoded_from(
    path: str | os.PathLike[str], start: float, threads: int
) -> Iterator[tuple[float, VideoFrame]]:
    """Timed frames, from one that is not after `start`."""
    if start > 0:
        with open_video(path, threads) as (container, stream):
            if frames := _seek(container, stream, min(start, _LONGEST)):
                yield from frames
                return
    with open_video(path, threads) as (container, stream):
        yield from _timed(container, stream, None)


def _seek(
    container: InputContainer, stream: VideoStream, start: float
) -> Iterator[tuple[float, VideoFrame]] | None:
    origin = first_frame(container, stream).pts
    if origin is None or not stream.time_base:
        return None
    if hides_display_order(container, stream):
        origin = stream.start_time or 0
    for target in (start - lead for lead in _SEEK_EARLIER_BY if lead < start):
        with suppress(av.FFmpegError):
            container.seek(origin + int(target / float(stream.time_base)), stream=stream)
            frames = _timed(container, stream, origin)
            landed = next(frames, None)
            if landed and landed[0] <= start + _SLACK:
                return chain([landed], frames)
    return None


def _timed(
    container: InputContainer, stream: VideoStream, origin: int | None
) -> Iterator[tuple[float, VideoFrame]]:
    unordered = hides_display_order(container, stream)
    tick, period = float(stream.time_base or 1), 1 / float(stated_rate(stream))
    waiting: list[int] = []
    time = -period
    for packet in chain(read_packets(container, stream), [None]):
        if unordered and packet is not None and packet.dts is not None:
            heapq.heappush(waiting, packet.dts)
        for frame in decode(stream, packet) or ():
            stamp = heapq.heappop(waiting) if waiting else frame.pts
            origin = stamp if origin is None else origin
            time = time + period if stamp is None or origin is None else (stamp - origin) * tick
            frame.time_base = stream.time_base
            yield time, frame
