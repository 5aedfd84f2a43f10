"""What a video's headers and first frame say about it."""

import os
import re
from contextlib import suppress
from datetime import datetime

from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from shotseek.media.color import Painter
from shotseek.media.opening import open_video
from shotseek.media.packets import first_frame, stated_rate
from shotseek.values.videos import VideoInfo

_TIMECODE = re.compile(r"\d\d:[0-5]\d:[0-5]\d[:;]\d{2,3}")
_DATE_KEYS = ("com.apple.quicktime.creationdate", "creation_time", "modification_date", "date")
# A camera whose clock was never set writes the start of an epoch.
_EARLIEST_YEAR = 1971


def read_info(path: str | os.PathLike[str]) -> VideoInfo:
    """Quick, so the duration and rate are the headers'. Scanning measures the true ones."""
    with open_video(path) as (container, stream):
        return describe(container, stream, first_frame(container, stream))


def describe(container: InputContainer, stream: VideoStream, first: VideoFrame) -> VideoInfo:
    width, height = Painter(stream).size(first)
    sound = [audio.cctx for audio in container.streams.audio if audio.cctx]
    return VideoInfo(
        width=width,
        height=height,
        duration=max(container.duration or 0, 0) / 1e6,
        rate=stated_rate(stream),
        codec=stream.cctx.codec.canonical_name,
        timecode=_timecode(container, stream),
        recorded=_recorded(container),
        audio_channels=sum(track.channels for track in sound),
    )


def _timecode(container: InputContainer, stream: VideoStream) -> str | None:
    """QuickTime and Sony keep it in a data track, MXF and DV in the container."""
    places = [stream.metadata, container.metadata, *(s.metadata for s in container.streams)]
    for metadata in places:
        for key in ("timecode", "TIMECODE"):
            if _TIMECODE.fullmatch(metadata.get(key, "")):
                return metadata[key]
    return None


def _recorded(container: InputContainer) -> datetime | None:
    for key in _DATE_KEYS:
        with suppress(ValueError):
            recorded = datetime.fromisoformat(container.metadata.get(key, ""))
            if recorded.year >= _EARLIEST_YEAR:
                return recorded
    return None
