"""What a small frame is compared by."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.compiled import fast_kernel

Bytes: TypeAlias = NDArray[np.uint8]

ROWS, COLUMNS = 48, 80

_BLUR = 3
_BAR_LEVEL, _WIDEST_BAR = 14, 0.39
_BURNT_OUT = 225
_BLANK_CONTRAST, _BLANK_DETAIL = 8.0, 25.0
_USUAL_CONTRAST = 90.0
_NOISE = 1.5
_QUANTILES = 8
_CHROMA_WEIGHT = 2.0


@dataclass(frozen=True, slots=True)
class Look:
    luma: Bytes
    """The small frame itself, of shape (96, 160)."""
    structure: NDArray[np.int8]
    """Edges and texture at even contrast, which no change of lighting alters."""
    window: tuple[int, int, int, int]
    """The top, bottom, left and right of `structure` that lie inside black bars."""
    cells: Floats
    """Y, U and V on a grid of 24 by 40. Bars take the mean of the picture."""
    tones: Floats
    """Quantiles of Y, U and V in each quarter, which motion hardly alters."""
    detail: float
    """Root mean square of the edges and texture, in grey levels."""
    brightness: float
    contrast: float
    """From the dark to the light parts, leaving out anything as small as a caption."""

    @property
    def is_blank(self) -> bool:
        return self.contrast < _BLANK_CONTRAST and self.detail < _BLANK_DETAIL

    @property
    def sharpness(self) -> float:
        """The weaker of the contrasts across and down, since motion blurs along one line."""
        grey = self.luma.astype(np.float32)
        return math.sqrt(min(float(np.square(np.diff(grey, axis=a)).mean()) for a in (0, 1)))

    @property
    def glare(self) -> float:
        """The share of the picture that is burnt out."""
        return float(np.mean(self.cells[0] > _BURNT_OUT))


def look_at(luma: Bytes, chroma: Bytes) -> Look:
    structure = np.zeros((ROWS, COLUMNS), np.int8)
    cells = np.zeros((3, ROWS // 2, COLUMNS // 2), np.float32)
    tones = np.empty((3, 4, _QUANTILES), np.float32)
    grey = halved(luma)
    (top, bottom), (left, right) = _inside_bars(grey), _inside_bars(grey.T.copy())
    picture = np.ascontiguousarray(grey[top:bottom, left:right])
    detail, brightness = _find_structure(picture, structure, top, left)
    cells[0] = brightness
    _fill_cells(halved(picture), chroma, (top + 1) // 2, (left + 1) // 2, cells, tones)
    contrast = max(tones[0, :, -2].tolist()) - min(tones[0, :, 1].tolist())
    return Look(
        luma, structure, (top, bottom, left, right), cells, tones, detail, brightness, contrast
    )


def tone_change(old: Look, new: Look) -> float:
    """How far the colours moved, in grey levels: about 100 between unrelated pictures."""
    moved = float(np.abs(old.tones - new.tones).sum()) / (4 * _QUANTILES)
    # Fog, dusk and log footage squeeze every difference.
    return moved * _USUAL_CONTRAST / min(max(old.contrast, new.contrast, 40.0), _USUAL_CONTRAST)


def likeness(old: Look, new: Look) -> float:
    """The correlation of the two pictures' light and dark."""
    first, second = (look.cells[0].ravel() - look.cells[0].mean() for look in (old, new))
    return float(first @ second / (np.sqrt((first @ first) * (second @ second)) + 1))


@fast_kernel
def halved(picture: Bytes | Floats) -> Floats:
    half = np.empty((picture.shape[0] // 2, picture.shape[1] // 2), np.float32)
    for y in range(half.shape[0]):
        upper, lower = picture[2 * y], picture[2 * y + 1]
        for x in range(half.shape[1]):
            half[y, x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4
    return half


@fast_kernel
def _inside_bars(grey: Floats) -> tuple[int, int]:
    """The rows between black bars, whose edges would make any two pictures look alike."""
    rows, columns = grey.shape
    bar = rows
    for row in range(int(_WIDEST_BAR * rows)):
        lit = 0
        for x in range(columns):
            lit += int(grey[row, x] > _BAR_LEVEL) + int(grey[rows - 1 - row, x] > _BAR_LEVEL)
        # A bar ends in a straight edge, which the dark rim of a night scene does not.
        if row > bar:
            return (row, rows - row) if bar and lit > 0.9 * columns else (0, rows)
        # Subtitles and logos may lie on it.
        if lit > 0.4 * columns:
            bar = row
    return 0, rows


@fast_kernel
def _blurred(picture: Floats) -> Floats:
    rows, columns = picture.shape
    blurred = np.empty((rows, columns), np.float32)
    line = np.empty(columns + 2 * _BLUR, np.float32)
    for y in range(rows):
        for x in range(len(line)):
            line[x] = 0
        for step in range(-_BLUR, _BLUR + 1):
            source = picture[min(max(y + step, 0), rows - 1)]
            for x in range(columns):
                line[x + _BLUR] += source[x]
        for x in range(_BLUR):
            line[x], line[-1 - x] = line[_BLUR], line[-1 - _BLUR]
        for x in range(columns):
            total = np.float32(0)
            for step in range(2 * _BLUR + 1):
                total += line[x + step]
            blurred[y, x] = total / np.float32((2 * _BLUR + 1) ** 2)
    return blurred


@fast_kernel
def _find_structure(
    picture: Floats, structure: NDArray[np.int8], top: int, left: int
) -> tuple[float, float]:
    """Fill in the structure, and return the detail and the brightness."""
    rows, columns = picture.shape
    smooth, strength = _blurred(picture), np.empty((rows, columns), np.float32)
    energy, light = np.float32(0), np.float32(0)
    for y in range(rows):
        for x in range(columns):
            strength[y, x] = abs(picture[y, x] - smooth[y, x])
            energy += strength[y, x] * strength[y, x]
            light += picture[y, x]
    detail = math.sqrt(energy / picture.size)
    contrast, floor = _blurred(strength), np.float32(_NOISE + 0.1 * detail)
    for y in range(rows):
        for x in range(columns):
            even = 32 * (picture[y, x] - smooth[y, x]) / (contrast[y, x] + floor)
            structure[top + y, left + x] = min(max(even, -100.0), 100.0)
    return detail, float(light / picture.size)


@fast_kernel
def _fill_cells(
    grey: Floats, chroma: Bytes, top: int, left: int, cells: Floats, tones: Floats
) -> None:
    rows, columns = grey.shape
    counts = np.zeros((3, 4, 256), np.int32)
    for y in range(rows):
        for x in range(columns):
            quarter = 2 * (2 * y >= rows) + (2 * x >= columns)
            cells[0, top + y, left + x] = grey[y, x]
            counts[0, quarter, int(grey[y, x])] += 1
            for channel in range(1, 3):
                level = chroma[top + y, left + x, channel - 1]
                cells[channel, top + y, left + x] = (level - 128.0) * _CHROMA_WEIGHT
                counts[channel, quarter, level] += 1
    for channel in range(3):
        for quarter in range(4):
            level, below = 0, counts[channel, quarter, 0]
            for rank in range(_QUANTILES):
                while below < (rank + 0.5) / _QUANTILES * (rows // 2) * (columns // 2):
                    level += 1
                    below += counts[channel, quarter, level]
                tones[channel, quarter, rank] = level * (_CHROMA_WEIGHT if channel else 1.0)
