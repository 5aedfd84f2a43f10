"""Fetching packets by their row in the frame table."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from shotseek.errors import Unreadable
from shotseek.media.opening import open_video
from shotseek.media.packets import Packet, read_packets
from shotseek.media.table import Table, Tick, sample_of
from shotseek.media.timing import ABSENT

# Their clocks may restart and their time seeks overshoot, but any byte is a place to begin.
_SEEK_BY_BYTE = ("mpegts", "mpeg", "mpegvideo", "h264", "hevc", "m4v", "mjpeg")
_BYTES_EARLIER = (0, 1 << 18)
_SECONDS_EARLIER = (0, 1, 20)
_CHEAPER_TO_READ = 1 << 19
_LONGEST_HUNT = 3000


class Cursor:
    """Checks every packet against the table, so that a seek can be slow but never wrong."""

    def __init__(
        self, container: InputContainer, stream: VideoStream, table: Table, tick: Tick
    ) -> None:
        self._container, self._stream, self._table, self._tick = container, stream, table, tick
        self._sizes: list[int] = table.packets["size"].tolist()
        self._packets = read_packets(container, stream)
        self._row = -table.first_packet

    def fetch(self, row: int) -> Packet:
        """A seek empties the decoder, so rows must be consecutive from a keyframe on."""
        packet = None
        if 0 <= self._row <= row and sum(self._sizes[self._row : row]) < _CHEAPER_TO_READ:
            packet = next(islice(self._packets, row - self._row, None), None)
        if packet is None or packet.size != self._sizes[row]:
            packet = self._seek(row) or self._count_from_start(row)
        self._row = row + 1
        return packet

    def _seek(self, row: int) -> "Packet | None":
        wanted = self._table.packets[row]
        for offset, by_byte in self._places(row):
            with suppress(av.FFmpegError):
                self._container.seek(offset, stream=self._stream, unsupported_byte_offset=by_byte)
                self._packets = read_packets(self._container, self._stream)
                for packet in islice(self._packets, _LONGEST_HUNT):
                    self._tick()
                    placed = packet.pos == wanted["position"] or packet.pts == wanted["pts"]
                    if placed and sample_of(packet) == wanted["sample"]:
                        return packet
                    if (packet.pos or 0) > wanted["position"] > ABSENT:
                        break
        return None

    def _places(self, row: int) -> list[tuple[int, bool]]:
        packets = self._table.packets
        if self._container.format.name in _SEEK_BY_BYTE:
            position = int(packets["position"][: row + 1].max())
            if position != ABSENT:
                return [(max(0, position - back), True) for back in _BYTES_EARLIER]
        stamp = int(max(packets["pts"][row], packets["dts"][row]))
        if stamp == ABSENT or not self._stream.time_base:
            return []
        second = 1 / float(self._stream.time_base)
        return [(stamp - int(back * second), False) for back in _SECONDS_EARLIER]

    def _count_from_start(self, row: int) -> Packet:
        """What always works: read as the table was read."""
        path = Path(self._container.name)
        self._packets = islice(self._reopened(path), self._table.first_packet + row, None)
        packet = next(self._packets, None)
        if packet is None or packet.size != self._sizes[row]:
            raise Unreadable(
                f"{path}: it changed while it was read. Try again when it is complete."
            )
        return packet

    def _reopened(self, path: Path) -> Iterator[Packet]:
        with open_video(path) as (container, stream):
            for packet in read_packets(container, stream):
                self._tick()
                yield packet
