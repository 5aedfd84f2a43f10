"""Letterbox and pillarbox bars."""

import numpy as np
from numpy.typing import NDArray

from shotseek.vision.spectrum import WHOLE, Windows

_BLACK = 14
_LIFTED_BLACK = 48
"""A grade can raise a source's own bars this far."""
_RIPPLE = 4
_CLEAN = 0.9
"""The share of a line that is dark in a bar with nothing written on it."""
_WIDEST = 0.42
_SAME_WINDOW = 0.024


def even_bars(luma: NDArray[np.uint8]) -> NDArray[np.intp]:
    """For each frame, the black lines at both top and bottom, then at both sides.

    Only bars that face each other count, so that a dark sky is not taken for one.
    """
    dark = luma <= _BLACK
    clean = [np.count_nonzero(dark, axis) > _CLEAN * dark.shape[axis] for axis in (2, 1)]
    return _with_edge(np.stack([_run(lines & lines[:, ::-1]) for lines in clean], axis=1))


def picture_windows(luma: NDArray[np.uint8]) -> Windows:
    """Guesses at the part of a copy that `even_bars` left of its original.

    The copy may have gained bars with writing on them, lost part of its own to a crop, or have
    dark edges that are no bars at all. The last guess is the tightest.
    """
    edges = [(luma, luma[::-1]), (luma.T, luma.T[::-1])]
    written = np.array([[_written_bar(lines) for lines in pair] for pair in edges])
    grey = np.array([[_grey_bar(lines) for lines in pair] for pair in edges])
    even = written.min(axis=1, keepdims=True).repeat(2, axis=1)
    windows = [WHOLE]
    for bars in (even, written, grey):
        shares = _with_edge(bars) / np.array(luma.shape)[:, None]
        window = np.stack([shares[:, 0], 1 - shares.sum(axis=1)], axis=1).astype(np.float32)
        windows = [other for other in windows if np.abs(window - other).max() > _SAME_WINDOW]
        windows.append(window)
    return np.array(windows)


def _with_edge(bars: NDArray[np.intp]) -> NDArray[np.intp]:
    """The line where a bar meets the picture is a blend of both."""
    return bars + (bars > 0)


def _run(lines: NDArray[np.bool_]) -> NDArray[np.intp]:
    """How many lines are true before the first that is not."""
    leading = np.logical_and.accumulate(lines[..., : int(_WIDEST * lines.shape[-1])], axis=-1)
    return np.asarray(leading.sum(axis=-1))


def _grey_bar(lines: NDArray[np.uint8]) -> int:
    """Any black bar, and the bar of one dark grey that may lie within it."""
    black = _written_bar(lines)
    level = min(float(np.median(lines[black + 1])), _LIFTED_BLACK)
    flat = (lines <= level + _RIPPLE).mean(axis=1) > _CLEAN
    return max(int(_run(flat | (np.arange(len(lines)) <= black))) * bool(flat[black + 1]), black)


def _written_bar(lines: NDArray[np.uint8]) -> int:
    """Among the partly dark lines at an edge, a bar ends at a clean line or a sudden step."""
    dark = (lines <= _BLACK).mean(axis=1)
    run = int(_run(dark > 0.1))
    steps = (dark[:run] > 0.5) & (dark[:run] - dark[1 : run + 1] > 0.4)
    ends = steps | (dark[:run] > _CLEAN)
    return int(np.flatnonzero(ends)[-1]) + 1 if ends.any() else 0
