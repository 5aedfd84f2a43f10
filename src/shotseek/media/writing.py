"""Writing pictures as a video that any browser plays."""

import os
from collections.abc import Iterable
from fractions import Fraction

import av
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from shotseek.values.pictures import RGB

_BT709 = {"colorspace": "bt709", "color_primaries": "bt709", "color_trc": "bt709"}


def write_video(path: str | os.PathLike[str], frames: Iterable[RGB], rate: int | Fraction) -> None:
    """H.264 in MP4, at the first frame's size rounded down to even numbers."""
    scaler = VideoReformatter()
    with av.open(os.path.abspath(path), "w", "mp4", {"movflags": "+faststart"}) as output:
        options = {"preset": "veryfast", "crf": "20", **_BT709}
        stream = output.add_stream("libx264", rate=rate, options=options)
        for number, picture in enumerate(frames):
            if not number:
                stream.height, stream.width = (max(2, side & ~1) for side in picture.shape[:2])
            frame = scaler.reformat(
                av.VideoFrame.from_ndarray(picture),
                stream.width,
                stream.height,
                "yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            frame.pts = number
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
