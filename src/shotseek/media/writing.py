"""Writing pictures as a video that any browser plays."""

import os
from collections.abc import Iterable
from fractions import Fraction

import av
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream

from shotseek.values.pictures import RGB

BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709"}
"""The encoder options that describe the frames of `as_yuv`."""


def set_size(stream: VideoStream, width: int, height: int) -> None:
    """Rounded down to even numbers, which 4:2:0 colour needs."""
    stream.cctx.width, stream.cctx.height = max(2, width & ~1), max(2, height & ~1)


def as_yuv(scaler: VideoReformatter, picture: RGB, stream: VideoStream, number: int) -> VideoFrame:
    """The stream's frame of that number, stretched to its size."""
    frame = scaler.reformat(
        VideoFrame.from_ndarray(picture),
        stream.cctx.width,
        stream.cctx.height,
        "yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
    )
    frame.pts = number
    return frame


def write_video(path: str | os.PathLike[str], frames: Iterable[RGB], rate: int | Fraction) -> None:
    """H.264 in MP4, at the first frame's size rounded down to even numbers."""
    scaler = VideoReformatter()
    with av.open(os.path.abspath(path), "w", "mp4", {"movflags": "+faststart"}) as output:
        options = {"preset": "veryfast", "crf": "20", **BT709}
        stream = output.add_stream("libx264", rate=rate, options=options)
        for number, picture in enumerate(frames):
            if not number:
                set_size(stream, *picture.shape[1::-1])
            output.mux(stream.encode(as_yuv(scaler, picture, stream, number)))
        output.mux(stream.encode())
