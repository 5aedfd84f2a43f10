"""Reading and decoding packets in a way that outlives damage."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import TypeAlias

import av
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from shotseek.errors import Damaged
from shotseek.media.opening import raise_if_unreadable

Packet: TypeAlias = "av.Packet[VideoStream]"

_ERRORS_IN_A_ROW = 100
_FALLBACK_RATE = Fraction(25)
# These store no presentation times, and FFmpeg cannot work them out for these codecs.
_UNTIMED_CONTAINERS = ("avi", "asf", "h264", "hevc", "dhav")
_FREELY_ORDERED_CODECS = ("h264", "hevc")


def read_packets(container: InputContainer, stream: VideoStream) -> Iterator[Packet]:
    """The stream's packets from where the container stands, past any that cannot be parsed."""
    errors = 0
    drive_checked = False
    while errors < _ERRORS_IN_A_ROW:
        try:
            for packet in container.demux(stream):
                if packet.size:
                    errors = 0
                    yield packet
            return
        except av.FFmpegError as error:
            if not drive_checked:
                raise_if_unreadable(Path(container.name), error)
                drive_checked = isinstance(error, OSError)
            errors += 1


def decode(stream: VideoStream, packet: "Packet | None") -> list[VideoFrame] | None:
    """The frames that a packet releases, or None if it is damaged. No packet drains the decoder."""
    try:
        return stream.cctx.decode(packet)
    except av.FFmpegError:
        return None


def first_frame(container: InputContainer, stream: VideoStream) -> VideoFrame:
    for packet in read_packets(container, stream):
        if frames := decode(stream, packet):
            return frames[0]
    if frames := decode(stream, None):
        return frames[0]
    raise no_frames(container)


def no_frames(container: InputContainer) -> Damaged:
    return Damaged(f"{container.name}: it has no frame that decodes. Restore it from a copy.")


def hides_display_order(container: InputContainer, stream: VideoStream) -> bool:
    """Whether only decoding tells in which order the packets are shown."""
    return (
        bool(stream.cctx.has_b_frames)
        and container.format.name in _UNTIMED_CONTAINERS
        and stream.cctx.name in _FREELY_ORDERED_CODECS
    )


def stated_rate(stream: VideoStream) -> Fraction:
    """The first believable frame rate in the headers."""
    for rate in (stream.guessed_rate, stream.average_rate, stream.cctx.framerate):
        if rate and 0 < float(rate) < 1000:
            return Fraction(rate.numerator, rate.denominator)
    return _FALLBACK_RATE
