"""Frames by number, decoding as few others as the codec allows."""

import heapq
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TypeAlias, cast

import av
import numpy as np
from av.container import InputContainer
from av.video.frame import PictureType, VideoFrame
from av.video.stream import VideoStream

from shotseek.media.color import Painter
from shotseek.media.cursor import Cursor
from shotseek.media.opening import open_video
from shotseek.media.packets import Packet, decode
from shotseek.media.table import Table, Tick, no_tick

Frame: TypeAlias = VideoFrame

_ROUGH = {"skip_loop_filter": "all"}
_ROUGH_CODECS = ("h264", "hevc")
# FFmpeg answers H.264's "end of sequence" with a frame that it held back, and keeps its references.
# The first four bytes are both a start code and a length, so this suits either framing.
_END_OF_SEQUENCE = b"\0\0\0\1\x0a"
_FARTHEST_ADDED = 100
# From this size, shrinking a frame for storage hides its blocks.
_BLOCKS_UNSEEN = 1280 * 720
_KEPT_PIXELS = 40 * 1920 * 1080


@contextmanager
def open_reader(
    path: Path, table: Table, *, rough: bool = False, keeps: bool = False, tick: Tick = no_tick
) -> Iterator["Reader"]:
    """A rough reader leaves out deblocking, which no thumbnail shows, and may use hardware.

    It also gives frames in no set order, so as to be `prompt` where it can. With `keeps` it
    holds on to keyframes, if they are large enough to be stored as they are, and few.
    """
    device = os.environ.get("SHOTSEEK_DECODER") if rough else None
    with open_video(path, device=device) as (container, stream):
        decoder = stream.cctx
        if rough and decoder.name in _ROUGH_CODECS:
            decoder.options = decoder.options | _ROUGH
        # The AV1 decoder would keep for good the `skip_frame` that it is opened with.
        decoder.open()
        yield Reader(container, stream, table, tick, rough, keeps)


class Reader:
    def __init__(
        self,
        container: InputContainer,
        stream: VideoStream,
        table: Table,
        tick: Tick,
        rough: bool,
        keeps: bool,
    ) -> None:
        self.painter = Painter(stream)
        delayed = bool(stream.cctx.has_b_frames)
        self.prompt = rough and table.ordered and (stream.cctx.name == "h264" or not delayed)
        """Whether each frame comes out once it is decoded, while there is time to `add` others."""
        self._coaxed = self.prompt and delayed
        self.decoded = 0
        """How many frames were decoded: the cost."""
        self.damaged: set[int] = set()
        """Frames that the decoder refused, or had to patch."""
        self.lost: set[int] = set()
        """Frames that never came out. Some codecs have a few packets that show nothing."""
        self.kept: dict[int, VideoFrame] = {}
        """The keyframes that came out, where it `keeps` them."""
        pixels = stream.cctx.width * stream.cctx.height
        few = len(table.keyframes) * pixels <= _KEPT_PIXELS
        self._keeps = keeps and few and pixels >= _BLOCKS_UNSEEN
        self._stream, self._table, self._tick = stream, table, tick
        self._cursor = Cursor(container, stream, table, tick)
        self._numbers: list[int] = table.packets["frame"].tolist()
        self._shown: list[int] = table.packets["shown"].tolist()
        self._keys: list[int] = table.packets["key"].tolist()
        self._keys_suffice: bool | None = None
        self._row = self._end = self._earliest = 0
        self._added: set[int] = set()

    def read(self, frames: Iterable[int]) -> Iterator[tuple[int, VideoFrame]]:
        """These frames with their numbers, and any others that were decoded on the way."""
        wanted = set(frames) - self.lost
        runs = [] if self._keys_suffice is False else self._runs(wanted)
        # With the last GOP first, the caller knows where each leads before it is left.
        for begin, end in runs[::-1] if self.prompt and not all(self._keys) else runs:
            yield from self._decode(begin, end, wanted)
        if (missing := len(wanted)) and not self._keys_suffice:
            # Intra refresh, and some muxers, mark packets that decoding cannot begin from.
            yield from self._decode(0, len(self._numbers), wanted)
            self._keys_suffice = len(wanted) == missing and self._keys_suffice is None
        self.lost |= wanted

    def add(self, frames: Iterable[int]) -> set[int]:
        """During a `read`, take on those of these frames that still lie ahead in this GOP."""
        asked, added = {frame for frame in frames if frame >= self._earliest}, set[int]()
        for row in range(self._row + 1, len(self._keys)) if self.prompt else ():
            if self._keys[row] or len(added) == len(asked) or row > self._row + _FARTHEST_ADDED:
                break
            if self._shown[row] and self._numbers[row] in asked:
                added.add(self._numbers[row])
                self._end = max(self._end, self._after(row))
        self._added |= added
        return added

    def _after(self, row: int) -> int:
        """The row at which decoding may stop, once this one's frame is all that is wanted."""
        end = row + 1
        # A second field follows its first. With no order known, only whole GOPs are safe.
        while end < len(self._keys) and not self._keys[end] and not self._table.ordered:
            end += 1
        return end + (end < len(self._keys) and not self._shown[end] and not self._keys[end])

    def _runs(self, wanted: set[int]) -> list[tuple[int, int]]:
        """Ranges of packets, each from a keyframe."""
        begins, owns = self._table.entries(np.array(sorted(wanted), np.int64))
        runs: list[tuple[int, int]] = []
        for begin, own in sorted(zip(begins.tolist(), owns.tolist(), strict=True)):
            end = self._after(own)
            if runs and begin <= runs[-1][1]:
                runs[-1] = runs[-1][0], max(end, runs[-1][1])
            else:
                runs.append((begin, end))
        return runs

    def _decode(self, begin: int, end: int, wanted: set[int]) -> Iterator[tuple[int, VideoFrame]]:
        """Decode a range of packets, and strike the frames that come out from `wanted`."""
        self._stream.cctx.flush_buffers()
        self._end, self._added, self._earliest = end, set(), 0
        decoded_before = self.decoded
        waiting: list[int] = []
        for self._row in count(begin):
            self._tick()
            drained = self._row >= self._end
            frames = decode(self._stream, None) if drained else self._feed(wanted, waiting)
            for frame in frames or ():
                is_first, self.decoded = self.decoded == decoded_before, self.decoded + 1
                if is_first and begin and self._is_refresh(frame):
                    return
                source = self._source(frame, waiting)
                if source is None:
                    continue
                number = self._numbers[source]
                if is_first and self._coaxed and begin + self._table.first_packet:
                    # Those shown before an open GOP's keyframe lack their references.
                    self._earliest = number
                if not self._shown[source] or number < self._earliest:
                    continue
                if frame.is_corrupt:
                    self.damaged.add(number)
                elif self._keeps and self._keys[source] and frame.pict_type == PictureType.I:
                    self.kept[number] = frame
                wanted.discard(number)
                self._added.discard(number)
                if drained:
                    self._row = len(self._keys)
                yield number, frame
            if drained or not (wanted or self._added):
                return

    def _is_refresh(self, first: VideoFrame) -> bool:
        """Whether a run began at an intra refresh, which may be declared whole before it is."""
        # In display order, a sound GOP may open with B-frames.
        return first.pict_type == PictureType.P or (
            self._coaxed and first.pict_type == PictureType.B
        )

    def _feed(self, wanted: set[int], waiting: list[int]) -> list[VideoFrame] | None:
        """Decode the packet at `_row`, unless no frame that is wanted could need it."""
        row, number = self._row, self._numbers[self._row]
        packet = self._cursor.fetch(row)
        # The decoder hands each packet's time on to its frame.
        packet.pts, packet.dts = row, None
        if not self._table.ordered:
            heapq.heappush(waiting, row)
        elif self._shown[row]:
            needed = number in wanted or number in self._added
            self._stream.cctx.skip_frame = "DEFAULT" if needed else "NONREF"
        frames = decode(self._stream, packet)
        if frames is None and self._shown[row]:
            self.damaged.add(number)
        # Between two fields, the decoder would give up a frame with only the first.
        if self._coaxed and not frames and self._after(row) == row + 1:
            return self._held_back()
        return frames

    def _held_back(self) -> list[VideoFrame] | None:
        decoder = self._stream.cctx
        skipping, decoder.skip_frame = decoder.skip_frame, "DEFAULT"
        frames = decode(self._stream, cast(Packet, av.Packet(_END_OF_SEQUENCE)))
        decoder.skip_frame = skipping
        return frames

    def _source(self, frame: VideoFrame, waiting: list[int]) -> int | None:
        """The row whose number and time are this frame's."""
        while waiting:
            row = heapq.heappop(waiting)
            if self._shown[row] or not 0 < self._numbers[row] < self._table.frames:
                return row
        return frame.pts if frame.pts is not None and 0 <= frame.pts < len(self._shown) else None
