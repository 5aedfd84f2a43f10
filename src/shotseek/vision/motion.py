"""Small things that move before a fixed camera."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.values.pictures import Area
from shotseek.vision.looks import Bytes, Look

_CELL = 4
_FEWEST_FRAMES, _BACKGROUND_FRAMES = 7, 15
_LEAST_CONTRAST, _LEAST_HUE = 14, 30
_LEAST_PIXELS = 4
_LARGEST_SHARE = 0.7
_STILL_SHARE = 0.85
"""How much of a fixed camera's picture is the same in a typical frame."""
_RESTLESS_ARRIVALS = 3
"""A place that changes again and again holds leaves, water, a clock or a speaker."""
_BRIDGE = 3


@dataclass(frozen=True)
class Visit:
    """Something that was not there for most of the time. Numbers index the frames given."""

    first: int
    last: int
    clearest: int
    area: Area
    strength: float


def find_visits(frames: Sequence[Look]) -> list[Visit]:
    """From evenly spaced small frames of one shot. Empty unless the camera is fixed."""
    if len(frames) < _FEWEST_FRAMES:
        return []
    changed = _changed(np.array([look.luma for look in frames]))
    count, rows, columns = changed.shape
    cells = changed.reshape(count, rows // _CELL, _CELL, columns // _CELL, _CELL)
    pixels = cells.sum(axis=4, dtype=np.uint8).sum(axis=2, dtype=np.uint8)
    recoloured = _recoloured(np.array([look.cells[1:] for look in frames]))
    pixels[recoloured] = np.maximum(pixels[recoloured], _CELL**2 // 2)
    if 1 - np.median((pixels > 0).mean(axis=(1, 2))) < _STILL_SHARE:
        return []
    arrivals = (pixels[0] > 0) + ((pixels[1:] > 0) & (pixels[:-1] == 0)).sum(axis=0)
    restless = _grown(arrivals >= max(_RESTLESS_ARRIVALS, count / 20))
    pixels[:, restless] = 0
    blobs = [_main_blob(frame, restless) for frame in pixels]
    seen = np.flatnonzero([strength for strength, _ in blobs])
    visits = []
    for run in np.split(seen, np.flatnonzero(np.diff(seen) > _BRIDGE) + 1) if len(seen) else ():
        clearest = int(max(run, key=lambda index: blobs[index][0]))
        strength, area = blobs[clearest]
        visits.append(Visit(int(run[0]), int(run[-1]), clearest, area, strength))
    return visits


def _background(frames: Bytes | Floats) -> Floats:
    spread = np.linspace(0, len(frames) - 1, min(len(frames), _BACKGROUND_FRAMES)).astype(int)
    return np.asarray(np.sort(frames[spread], axis=0)[len(spread) // 2], np.float32)


def _recoloured(hues: Floats) -> NDArray[np.bool_]:
    """The cells whose colour differs from the usual by more than the white balance moved."""
    background = _background(hues)
    shifts = hues - background
    shifts -= np.median(shifts[:, :, ::3, ::3], axis=(2, 3), keepdims=True)
    edges = np.hypot(*np.gradient(background, axis=(1, 2))).sum(axis=0)
    return np.asarray(np.abs(shifts).sum(axis=1) > _LEAST_HUE + 0.5 * edges)


def _changed(frames: Bytes) -> NDArray[np.bool_]:
    """The pixels that differ from the usual picture by more than light, noise or tremor would."""
    background = _background(frames)
    edges = np.hypot(*np.gradient(background))
    tolerance = _LEAST_CONTRAST + 0.5 * edges
    coarse = background[::4, ::4] + 8
    changed = np.empty(frames.shape, np.bool_)
    for index, frame in enumerate(frames):
        ratios = np.sort(((frame[::4, ::4] + np.float32(8)) / coarse).ravel())
        expected = np.minimum((background + 8) * ratios[len(ratios) // 2] - 8, 255)
        changed[index] = np.abs(frame - expected) > tolerance
    return changed


def _main_blob(pixels: NDArray[np.uint8], restless: NDArray[np.bool_]) -> tuple[float, Area]:
    """The changed pixels in one connected place, if they are most of all that changed."""
    total = int(pixels.sum())
    nothing = 0.0, (0.0, 0.0, 0.0, 0.0)
    if total < _LEAST_PIXELS or np.mean(pixels > 0) > _LARGEST_SHARE:
        return nothing
    reachable, blob = _grown(pixels > 0), np.zeros(pixels.shape, np.bool_)
    blob.flat[pixels.argmax()] = True
    while ((wider := _grown(blob) & reachable) != blob).any():
        blob = wider
    strength = int(pixels[blob].sum())
    if strength < max(_LEAST_PIXELS, 0.4 * total) or pixels.max() < _LEAST_PIXELS - 1:
        return nothing
    # What reaches out of a restless place is a branch or an arm.
    if (blob & restless).any():
        return nothing
    rows, columns = np.nonzero(blob & (pixels > 0))
    height, width = pixels.shape
    left, top = int(columns.min()) / width, int(rows.min()) / height
    right, bottom = (int(columns.max()) + 1) / width, (int(rows.max()) + 1) / height
    return float(strength), (left, top, right - left, bottom - top)


def _grown(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    tall = mask.copy()
    tall[1:] |= mask[:-1]
    tall[:-1] |= mask[1:]
    grown = tall.copy()
    grown[:, 1:] |= tall[:, :-1]
    grown[:, :-1] |= tall[:, 1:]
    return grown
