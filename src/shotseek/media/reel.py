"""Stretches of videos joined into one MP4, cut to the frame, with their sound."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from shotseek.errors import ShotseekError
from shotseek.media.frames import steady_frames
from shotseek.media.opening import open_video
from shotseek.media.sound import SAMPLE_RATE, Soundtrack, sound_frame
from shotseek.media.stills import read_still
from shotseek.media.writing import BT709, as_yuv, set_size
from shotseek.values.pictures import RGB

_MARK = "Exported by shotseek"
_H264 = {"preset": "veryfast", "crf": "18", **BT709}


@dataclass(frozen=True)
class Cut:
    path: Path
    start: float
    end: float
    is_photo: bool
    longest: int
    """The long side of its pictures in the reel."""
    place: float | None
    """Black fills the reel up to this time."""


def is_reel(path: Path) -> bool:
    with suppress(ShotseekError), open_video(path) as (container, _):
        return container.metadata.get("comment") == _MARK
    return False


def write_reel(
    file: Path, cuts: Sequence[Cut], size: tuple[int, int], rate: Fraction, title: str
) -> None:
    """H.264 and stereo AAC. Pictures of another shape get black bars."""
    scaler = VideoReformatter()
    with av.open(str(file), "w", "mp4", {"movflags": "+faststart"}) as output:
        output.metadata.update(title=title.encode(errors="replace").decode(), comment=_MARK)
        video = output.add_stream("libx264", rate=rate, options=_H264)
        set_size(video, *size)
        size = video.cctx.width, video.cctx.height
        audio = output.add_stream("aac", rate=SAMPLE_RATE, layout="stereo")
        position = 0
        for tick, (picture, sound) in enumerate(_ticks(cuts, size, rate)):
            output.mux(video.encode(as_yuv(scaler, picture, video, tick)))
            count = round((tick + 1) / rate * SAMPLE_RATE) - position
            samples = sound.take(count) if sound else np.zeros((2, count), np.float32)
            output.mux(audio.encode(sound_frame(samples, position)))
            position += count
        output.mux([*video.encode(), *audio.encode()])


def _ticks(
    cuts: Sequence[Cut], size: tuple[int, int], rate: Fraction
) -> Iterator[tuple[RGB, Soundtrack | None]]:
    black = np.zeros((size[1], size[0], 3), np.uint8)
    ticks = 0
    for cut in cuts:
        while cut.place is not None and ticks < round(cut.place * rate):
            ticks += 1
            yield black, None
        for shown in _photo(cut, size, rate) if cut.is_photo else _video(cut, size, rate):
            ticks += 1
            yield shown


def _photo(cut: Cut, size: tuple[int, int], rate: Fraction) -> Iterator[tuple[RGB, None]]:
    picture = _framed(read_still(cut.path, longest=cut.longest), size)
    for _ in range(max(1, round((cut.end - cut.start) * rate))):
        yield picture, None


def _video(cut: Cut, size: tuple[int, int], rate: Fraction) -> Iterator[tuple[RGB, Soundtrack]]:
    with closing(Soundtrack(cut.path, cut.start)) as sound:
        for picture in steady_frames(cut.path, cut.start, cut.end, rate, cut.longest):
            yield _framed(picture, size), sound


def _framed(picture: RGB, size: tuple[int, int]) -> RGB:
    """With black bars that give it the shape of `size`."""
    height, width = picture.shape[:2]
    scale = max(width / size[0], height / size[1])
    across, down = round((size[0] * scale - width) / 2), round((size[1] * scale - height) / 2)
    return np.pad(picture, ((down, down), (across, across), (0, 0))) if across or down else picture
