"""Decoded frames shrunk to the thumbnails that a scan works on."""

from functools import cache
from typing import Any, cast

import numpy as np
from av.video.frame import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorRange, VideoReformatter
from numpy.typing import NDArray

from shotseek.compiled import kernel
from shotseek.media.color import orientation_of
from shotseek.media.geometry import Orientation
from shotseek.media.tone import HDR_CURVES, tone_map

LUMA_SIZE = (160, 96)
CHROMA_SIZE = (40, 24)

# Averaging more rows than this into one changes nothing that a scan looks at.
_ROWS_READ = 4
_PLANAR_BITS = {
    f"yuv{variant}{sampling}p{suffix}": bits
    for variant in ("", "j", "a")
    for sampling in (410, 411, 420, 422, 440, 444)
    for suffix, bits in (("", 8), ("10le", 10), ("12le", 12))
}


class Shrinker:
    """Reads the decoder's own planes: swscale would cost more than many frames take to decode."""

    def __init__(self) -> None:
        self._converter = VideoReformatter()
        self._orientation: Orientation | None = None

    def shrink(self, frame: VideoFrame) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """Upright full-range luma (96, 160) and chroma (24, 40, 2), stretched to those sizes."""
        turn = self._orientation = self._orientation or orientation_of(frame)
        if frame.format.name not in _PLANAR_BITS:
            frame = self._converter.reformat(
                frame, format="yuv420p", dst_color_range=ColorRange.MPEG, threads=1
            )
        name = frame.format.name
        bits = _PLANAR_BITS[name]
        full_range = frame.color_range == ColorRange.JPEG or "j" in name
        y, u, v = frame.planes[:3]
        luma = np.empty(turn.size(LUMA_SIZE)[::-1], np.uint8)
        chroma = np.empty((2, *turn.size(CHROMA_SIZE)[::-1]), np.uint8)
        _average(_pixels(y, bits), y.width, _levels(bits, full_range, frame.color_trc), luma)
        _average(_pixels(u, bits), u.width, _levels(bits, True, 0), chroma[0])
        _average(_pixels(v, bits), v.width, _levels(bits, True, 0), chroma[1])
        return turn.upright(luma), turn.upright(chroma.transpose(1, 2, 0))


def shrink_picture(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The small luma of an RGB picture."""
    return Shrinker().shrink(VideoFrame.from_ndarray(picture))[0]


def _pixels(plane: VideoPlane, bits: int) -> NDArray[Any]:
    pixels = np.frombuffer(cast(bytes, plane), np.uint8 if bits == 8 else np.uint16)
    return pixels.reshape(plane.height, -1)


@cache
def _levels(bits: int, full_range: bool, curve: int) -> NDArray[np.uint8]:
    """The displayed grey of each code value."""
    codes = np.arange(1 << bits) / (1 << bits - 8)
    grey = np.clip(codes / 255 if full_range else (codes - 16) / 219, 0, 1)
    if curve in HDR_CURVES:
        return tone_map(np.repeat(grey[:, None] * 65535, 3, 1).astype(np.uint16), curve)[
            :, 1
        ].copy()
    return np.asarray(np.rint(grey * 255), np.uint8)


@kernel
def _average(
    pixels: NDArray[Any], width: int, levels: NDArray[np.uint8], small: NDArray[np.uint8]
) -> None:
    height = pixels.shape[0]
    rows, columns = small.shape
    sums, totals = np.empty(width, np.uint16), np.zeros(width + 1, np.uint32)
    lefts = (np.arange(columns) * width // columns).astype(np.uint32)
    rights = np.maximum(np.arange(1, columns + 1) * width // columns, lefts + 1).astype(np.uint32)
    counts, means = (rights - lefts).astype(np.float32), np.empty(columns, np.float32)
    for row in range(rows):
        top = row * height // rows
        tall = max(1, (row + 1) * height // rows - top)
        read = min(tall, _ROWS_READ)
        sums[:] = 0
        for step in range(read):
            line = pixels[top + (2 * step + 1) * tall // (2 * read)]
            for x in range(width):
                sums[x] += line[x]
        # Running totals, since a loop for each narrow cell would cost more than its additions.
        total = np.uint32(0)
        for x in range(width):
            total += sums[x]
            totals[x + 1] = total
        for column in range(columns):
            means[column] = np.float32(totals[rights[column]] - totals[lefts[column]])
        for column in range(columns):
            means[column] = means[column] / (np.float32(read) * counts[column]) + np.float32(0.5)
        for column in range(columns):
            small[row, column] = levels[min(np.uint32(means[column]), np.uint32(len(levels) - 1))]
