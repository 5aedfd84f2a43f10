"""Stretches of videos joined into one MP4, cut to the frame, with their sound."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from shotseek.errors import ShotseekError
from shotseek.media.opening import open_video
from shotseek.media.playback import steady_frames
from shotseek.media.sound import SAMPLE_RATE, Soundtrack, sound_frame
from shotseek.media.stills import read_still, resize
from shotseek.values.pictures import RGB

_MARK = "Exported by shotseek"
_H264 = {
    "preset": "veryfast",
    "crf": "18",
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "bt709",
}


@dataclass(frozen=True)
class Cut:
    path: Path
    start: float
    end: float
    is_photo: bool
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
    size = max(2, size[0] & ~1), max(2, size[1] & ~1)
    scaler = VideoReformatter()
    with av.open(str(file), "w", "mp4", {"movflags": "+faststart"}) as output:
        output.metadata.update(title=title.encode(errors="replace").decode(), comment=_MARK)
        video = output.add_stream("libx264", rate=rate, options=_H264)
        video.width, video.height = size
        audio = output.add_stream("aac", rate=SAMPLE_RATE, layout="stereo")
        position = 0
        for tick, (picture, sound) in enumerate(_ticks(cuts, size, rate)):
            frame = scaler.reformat(
                av.VideoFrame.from_ndarray(picture),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            frame.pts = tick
            output.mux(video.encode(frame))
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
    picture = _framed(read_still(cut.path, longest=max(size)), size)
    for _ in range(max(1, round((cut.end - cut.start) * rate))):
        yield picture, None


def _video(cut: Cut, size: tuple[int, int], rate: Fraction) -> Iterator[tuple[RGB, Soundtrack]]:
    with closing(Soundtrack(cut.path, cut.start)) as sound:
        for picture in steady_frames(cut.path, cut.start, cut.end, rate, max(size)):
            yield _framed(picture, size), sound


def _framed(picture: RGB, size: tuple[int, int]) -> RGB:
    height, width = picture.shape[:2]
    if (width, height) == size:
        return picture
    scale = min(size[0] / width, size[1] / height)
    width, height = max(1, round(width * scale)), max(1, round(height * scale))
    canvas = np.zeros((size[1], size[0], 3), np.uint8)
    left, top = (size[0] - width) // 2, (size[1] - height) // 2
    canvas[top : top + height, left : left + width] = resize(picture, (width, height))
    return canvas
