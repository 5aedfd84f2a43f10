"""Decoded frames as upright sRGB pictures with square pixels."""

from fractions import Fraction
from typing import cast

from av.sidedata.sidedata import SideDataContainer, Type
from av.video.frame import VideoFrame
from av.video.reformatter import Colorspace, VideoReformatter
from av.video.stream import VideoStream

from shotseek.media.geometry import Orientation, fit
from shotseek.media.tone import HDR_CURVES, tone_map
from shotseek.values.pictures import RGB

# FFmpeg's numbers for the matrices that swscale converts. The rest are guessed from the size.
_KNOWN_MATRICES = (1, 4, 5, 6, 7, 9)
_TALLEST_SD = 576


def orientation_of(frame: VideoFrame) -> Orientation:
    # `frame.side_data` would tie the frame into a cycle, and hold its pixels until a collection.
    matrix = SideDataContainer(frame).get(Type.DISPLAYMATRIX)  # type: ignore[call-arg]
    return Orientation.of_matrix(bytes(matrix)) if matrix else Orientation()


class Painter:
    """Converts the frames of one stream. It keeps its scalers, which are slow to set up."""

    def __init__(self, stream: VideoStream) -> None:
        aspect = stream.sample_aspect_ratio
        ratio = Fraction(aspect.numerator, aspect.denominator) if aspect else Fraction(1)
        self._pixel_aspect = ratio if 0.2 < ratio < 5 else Fraction(1)
        self._scaler = VideoReformatter()
        self._field_scaler = VideoReformatter()

    def size(self, frame: VideoFrame) -> tuple[int, int]:
        """Width and height as displayed."""
        width = max(1, round(frame.width * self._pixel_aspect))
        return orientation_of(frame).size((width, frame.height))

    def paint(self, frame: VideoFrame, longest: int | None = None) -> RGB:
        orientation = orientation_of(frame)
        width, height = orientation.size(fit(self.size(frame), longest))
        if frame.interlaced_frame:
            field = VideoFrame.from_ndarray(self._rgb(frame, width, frame.height)[::2].copy())
            whole = self._field_scaler.reformat(field, width, height, threads=1)
            return orientation.upright(whole.to_ndarray())
        return orientation.upright(self._rgb(frame, width, height))

    def _rgb(self, frame: VideoFrame, width: int, height: int) -> RGB:
        hdr = frame.color_trc in HDR_CURVES
        matrix = None
        if frame.colorspace not in _KNOWN_MATRICES and not frame.format.is_rgb:
            high_definition = min(frame.width, frame.height) > _TALLEST_SD
            matrix = Colorspace.ITU709 if high_definition else Colorspace.ITU601
        pixels = self._scaler.reformat(
            frame,
            width,
            height,
            "rgb48le" if hdr else "rgb24",
            src_colorspace=matrix,
            interpolation="BICUBIC",
            threads=1,
        ).to_ndarray()
        return tone_map(pixels, frame.color_trc) if hdr else cast(RGB, pixels)
