"""Frames by number, decoding as few others as the codec allows."""

import heapq
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from av.container import InputContainer
from av.video.frame import PictureType, VideoFrame
from av.video.stream import VideoStream

from shotseek.media.color import Painter
from shotseek.media.cursor import Cursor
from shotseek.media.opening import open_video
from shotseek.media.packets import decode
from shotseek.media.table import Table, Tick, no_tick

_ROUGH = {"skip_loop_filter": "all"}
_ROUGH_CODECS = ("h264", "hevc")


@contextmanager
def open_reader(
    path: Path, table: Table, *, rough: bool = False, tick: Tick = no_tick
) -> Iterator["Reader"]:
    """A rough reader leaves out deblocking, which no thumbnail shows, and may use hardware."""
    device = os.environ.get("SHOTSEEK_DECODER") if rough else None
    with open_video(path, device=device) as (container, stream):
        decoder = stream.cctx
        if rough and decoder.name in _ROUGH_CODECS:
            decoder.options = decoder.options | _ROUGH
        # The AV1 decoder would keep for good the `skip_frame` that it is opened with.
        decoder.open()
        yield Reader(container, stream, table, tick)


class Reader:
    def __init__(
        self, container: InputContainer, stream: VideoStream, table: Table, tick: Tick
    ) -> None:
        self.painter = Painter(stream)
        self.decoded = 0
        """How many frames were decoded: the cost."""
        self.damaged: set[int] = set()
        """Frames that the decoder refused, or had to patch."""
        self.lost: set[int] = set()
        """Frames that never came out. Some codecs have a few packets that show nothing."""
        self._stream, self._table, self._tick = stream, table, tick
        self._cursor = Cursor(container, stream, table, tick)
        self._numbers: list[int] = table.packets["frame"].tolist()
        self._shown: list[int] = table.packets["shown"].tolist()
        self._keys: list[int] = table.packets["key"].tolist()
        self._keys_suffice: bool | None = None

    def read(self, frames: Iterable[int]) -> Iterator[tuple[int, VideoFrame]]:
        """These frames with their numbers, and any others that were decoded on the way."""
        wanted = set(frames) - self.lost
        for begin, end in () if self._keys_suffice is False else self._runs(wanted):
            yield from self._decode(begin, end, wanted)
        if (missing := len(wanted)) and not self._keys_suffice:
            # Intra refresh, and some muxers, mark packets that decoding cannot begin from.
            yield from self._decode(0, len(self._numbers), wanted)
            self._keys_suffice = len(wanted) == missing and self._keys_suffice is None
        self.lost |= wanted

    def _runs(self, wanted: set[int]) -> list[tuple[int, int]]:
        """Ranges of packets, each from a keyframe."""
        begins, owns = self._table.entries(np.array(sorted(wanted), np.int64))
        runs: list[tuple[int, int]] = []
        for begin, own in sorted(zip(begins.tolist(), owns.tolist(), strict=True)):
            end = own + 1
            # A second field follows its first. With no order known, only whole GOPs are safe.
            while end < len(self._keys) and not self._keys[end] and not self._table.ordered:
                end += 1
            end += end < len(self._keys) and not self._shown[end] and not self._keys[end]
            if runs and begin <= runs[-1][1]:
                runs[-1] = runs[-1][0], max(end, runs[-1][1])
            else:
                runs.append((begin, end))
        return runs

    def _decode(self, begin: int, end: int, wanted: set[int]) -> Iterator[tuple[int, VideoFrame]]:
        """Decode a range of packets, and strike the frames that come out from `wanted`."""
        decoder = self._stream.cctx
        decoder.flush_buffers()
        waiting: list[int] = []
        for row in range(begin, end + 1):
            self._tick()
            packet = None
            if row < end:
                packet = self._cursor.fetch(row)
                # The decoder hands each packet's time on to its frame.
                packet.pts, packet.dts = row, None
                if not self._table.ordered:
                    heapq.heappush(waiting, row)
                elif self._shown[row]:
                    decoder.skip_frame = "DEFAULT" if self._numbers[row] in wanted else "NONREF"
            frames = decode(self._stream, packet)
            if frames is None and row < end and self._shown[row]:
                self.damaged.add(self._numbers[row])
            for frame in frames or ():
                self.decoded += 1
                if begin and frame.pts == begin and frame.pict_type == PictureType.P:
                    return
                source = self._source(frame, waiting)
                if source is not None and self._shown[source]:
                    number = self._numbers[source]
                    if frame.is_corrupt:
                        self.damaged.add(number)
                    wanted.discard(number)
                    yield number, frame
            if not wanted:
                return

    def _source(self, frame: VideoFrame, waiting: list[int]) -> int | None:
        """The row whose number and time are this frame's."""
        while waiting:
            row = heapq.heappop(waiting)
            if self._shown[row] or not 0 < self._numbers[row] < self._table.frames:
                return row
        return frame.pts if frame.pts is not None and 0 <= frame.pts < len(self._shown) else None
