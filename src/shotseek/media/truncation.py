"""Telling whether a file ends before its header says that it should."""

from contextlib import suppress
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream
from numpy.typing import NDArray

_TOLERANCE = 0.25
# A header that promises this many times what is there is wrong, not cut short.
_ABSURD = 10_000
# The other containers state no length, and FFmpeg only guesses it.
_STATE_THEIR_LENGTH = ("matroska,webm", "mxf", "flv", "asf")


def truncation(
    container: InputContainer, stream: VideoStream, packets: NDArray[Any], seconds: float
) -> str | None:
    """The reason to give, if the `seconds` of video that were read are not all."""
    name = container.format.name
    if name.startswith("mov"):
        index = stream.index_entries
        cut_short = len(index) > 0 and index[-1].pos + index[-1].size > (container.size or 0)
    elif name == "avi":
        cut_short = int(packets["dts"][-1]) + 1 < stream.frames < _ABSURD * len(packets)
        cut_short &= stream.frames * float(stream.time_base or 0) > seconds + _TOLERANCE
    elif name in _STATE_THEIR_LENGTH:
        stated = (container.duration or 0) / 1e6
        cut_short = seconds + _TOLERANCE < stated < _ABSURD * seconds
        cut_short = cut_short and _last_sound(container, stream, packets) + _TOLERANCE < stated
    else:
        cut_short = False
    return f"the file is cut short: it ends after {seconds:.1f} s" if cut_short else None


def _last_sound(container: InputContainer, stream: VideoStream, packets: NDArray[Any]) -> float:
    """When the last packet of any stream ends: sound or subtitles may outlast the pictures."""
    end = 0.0
    with suppress(av.FFmpegError):
        container.seek(
            max(0, int(packets["pts"][packets["key"] == 1].max(initial=0))), stream=stream
        )
        for packet in container.demux():
            if packet.pts is not None and packet.time_base:
                end = max(end, (packet.pts + (packet.duration or 0)) * float(packet.time_base))
    return end
