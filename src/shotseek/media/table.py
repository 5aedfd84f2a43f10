"""The frame table: every video packet of a file, and the frame that it shows."""

import zlib
from array import array
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream
from numpy.typing import NDArray

from shotseek.media.info import describe
from shotseek.media.opening import open_video
from shotseek.media.packets import (
    Packet,
    decode,
    hides_display_order,
    no_frames,
    read_packets,
    stated_rate,
)
from shotseek.media.timing import ABSENT, Times, presentation_times, true_rate
from shotseek.media.truncation import truncation
from shotseek.values.videos import VideoInfo

Tick: TypeAlias = Callable[[], None]
"""Called often during long work, so that a watcher can tell slow from hung."""

_READ = ("pts", "dts", "duration", "position", "size", "sample", "checksum", "key", "shown")
_ROW = np.dtype([(name, np.int64) for name in (*_READ, "frame")])
_SAMPLE_BYTES = 512
_CHECKSUM_EVERY = 16
_TICK_EVERY = 64
# Sound often outlasts the last picture by a little, and players hold that picture.
_LONGEST_HOLD = 0.2


def no_tick() -> None:
    """The `Tick` of work that nobody watches."""


@dataclass(frozen=True)
class Table:
    packets: NDArray[Any]
    """In decoding order. A packet that is not `shown` is a second field, or hidden by an edit."""
    times: Times
    """When each frame appears, and then when the last one ends."""
    ordered: bool
    """False if only decoding tells which packet shows which frame."""
    first_packet: int = 0
    """How many of the file's packets come before this part."""

    @property
    def frames(self) -> int:
        return len(self.times) - 1

    @property
    def keyframes(self) -> NDArray[np.int64]:
        packets = self.packets
        return np.sort(packets["frame"][(packets["key"] & packets["shown"]) == 1])

    @cached_property
    def _own_rows(self) -> NDArray[np.int64]:
        shown = np.flatnonzero(self.packets["shown"])
        return shown[np.argsort(self.packets["frame"][shown])]

    @cached_property
    def _key_rows(self) -> NDArray[np.int64]:
        return np.union1d([0], np.flatnonzero(self.packets["key"]))

    def entries(self, frames: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """For each frame, the packet where decoding must begin, and its own packet."""
        own, keys = self._own_rows[frames], self._key_rows
        latest = np.searchsorted(keys, own, "right") - 1
        # In an open GOP, the frames shown before the keyframe lean on the GOP before.
        latest -= (self.packets["frame"][keys[latest]] > frames) & (latest > 0)
        return keys[latest], own

    def part(self, first: int, stop: int) -> "Table":
        """What it takes to decode these frames, which it numbers from 0."""
        begins, owns = self.entries(np.arange(first, stop))
        begin = int(begins.min())
        # One more, which may be the last frame's second field.
        packets = self.packets[begin : owns.max() + 2].copy()
        packets["frame"] -= first
        packets["shown"] &= (packets["frame"] >= 0) & (packets["frame"] < stop - first)
        return Table(packets, self.times[first : stop + 1], self.ordered, self.first_packet + begin)


def sample_of(packet: Packet) -> int:
    """A checksum that is cheap however large the packet."""
    middle = packet.size // 2
    return zlib.crc32(memoryview(packet)[max(0, middle - _SAMPLE_BYTES) : middle + _SAMPLE_BYTES])


def read_table(path: Path, tick: Tick = no_tick) -> tuple[Table, VideoInfo, str | None]:
    """The table, the measured facts, and how the file is cut short. Decodes one frame."""
    with open_video(path) as (container, stream):
        packets, first = _read(container, stream, tick)
        ordered = not hides_display_order(container, stream)
        period = 1 / stated_rate(stream)
        unit = Fraction(stream.time_base.num, stream.time_base.den) if stream.time_base else period
        if first.interlaced_frame and stream.cctx.name == "h264":
            _hide_second_fields(packets, unit, stream)
        starts, length = presentation_times(
            packets,
            unit,
            period,
            ordered=ordered,
            may_jump=container.format.name.startswith("mpeg"),
        )
        times = _number_frames(packets, starts, first.pts if ordered else None)
        if not len(times):
            raise no_frames(container)
        times = np.append(times, times[-1] + length)
        info = describe(container, stream, first)
        if not packets["shown"].all() and times[-2] < info.duration < times[-1]:
            # An edit list may end partway through the last frame.
            times[-1] = info.duration
        held = 0 < info.duration - times[-1] < _LONGEST_HOLD
        info = replace(
            info,
            duration=info.duration if held else round(float(times[-1]), 6),
            rate=true_rate(times, info.rate),
        )
        cut_short = truncation(container, stream, packets, float(times[-1]))
        return Table(packets, times.round(6), ordered), info, cut_short


def _read(
    container: InputContainer, stream: VideoStream, tick: Tick
) -> tuple[NDArray[Any], VideoFrame]:
    """The rows, and the first frame with its packet's number in place of its time."""
    cells = array("q")
    decoded: list[VideoFrame] | None = None
    for number, packet in enumerate(read_packets(container, stream)):
        pts, dts, position = packet.pts, packet.dts, packet.pos
        cells.extend(
            (
                ABSENT if pts is None else pts,
                ABSENT if dts is None else dts,
                packet.duration or 0,
                ABSENT if position is None else position,
                packet.size,
                sample_of(packet),
                0 if number % _CHECKSUM_EVERY else zlib.crc32(packet),
                packet.is_keyframe,
                not packet.is_discard,
                0,
            )
        )
        if not decoded:
            packet.pts = number
            decoded = decode(stream, packet)
        if not number % _TICK_EVERY:
            tick()
    decoded = decoded or decode(stream, None)
    if not decoded:
        raise no_frames(container)
    return np.frombuffer(cells, _ROW), decoded[0]


def _hide_second_fields(packets: NDArray[Any], unit: Fraction, stream: VideoStream) -> None:
    """AVCHD and broadcast H.264 may give each field a packet of its own."""
    rate = float(stream.cctx.framerate or stated_rate(stream))
    frames_long = packets["duration"] * float(unit) * rate
    is_field = (frames_long > 0.4) & (frames_long < 0.6)
    rows = np.arange(len(packets))
    run_start = np.maximum.accumulate(np.where(is_field, 0, rows + 1))
    second = np.flatnonzero(is_field & ((rows - run_start) % 2 == 1))
    packets["shown"][second] = packets["key"][second] = 0
    packets["duration"][second - 1] *= 2


def _number_frames(packets: NDArray[Any], starts: Times, first_decoded: int | None) -> Times:
    """Fill in each packet's frame, and return the frames' times from the first that decodes."""
    if first_decoded is not None and 0 <= first_decoded < len(starts):
        packets["shown"] &= starts >= starts[first_decoded]
    shown = np.flatnonzero(packets["shown"])
    shown = shown[np.argsort(starts[shown], kind="stable")]
    packets["frame"] = np.searchsorted(starts[shown], starts)
    packets["frame"][shown] = np.arange(len(shown))
    return np.asarray(starts[shown] - starts[shown[:1]])
