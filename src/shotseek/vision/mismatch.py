"""Whether an aligned picture is a copy of its source, or only another view of the same scene.

Two takes share their layout and light, so only fine structure is compared, patch by patch, and
the worst patches decide.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.vision.alignment import Fit, uncovered
from shotseek.vision.spectrum import centres

_PATCHES = 24
_WORST_PATCHES = 16
_FEWEST_PATCHES = 150
_NOISE = 3.0
"""Structure fainter than this, in grey levels, may be lost to compression."""
_LEAST_EXPLAINED = 0.5
_TEXT_LINES = 5
_GROSS = 0.6
_GRAIN = 0.2


def mismatches(fit: Fit) -> Floats:
    """For each source: about 0.1 if the picture is a copy of it, and 1 if it is unrelated."""
    counted = fit.inside * uncovered(fit.detail.size)
    copies, residuals = (_structure(part, counted, fit) for part in (fit.copies, fit.residuals))
    sources = copies - residuals
    pool = _gaussian(fit.detail.size, _PATCHES, max(3 * fit.detail.blur, 0.6 / _PATCHES))
    cover = pool @ counted @ pool.T + 1e-3
    copy, source, shared = (
        pool @ product @ pool.T / cover for product in (copies**2, sources**2, copies * sources)
    )
    valid = cover > 0.6
    # A grade may change contrast more in one place than in another.
    gain = (shared / (source + 1e-3)).clip(0.6, 1.6)
    left = (copy - 2 * gain * shared + gain**2 * source).clip(0)
    count = valid.sum(axis=(1, 2))
    typical = (copy * valid).sum(axis=(1, 2)) / (count + 1)
    floor = 0.6 * typical[:, None, None] + _NOISE**2
    patches = np.sqrt(left / ((copy + source) / 2 + floor)) * valid
    clear = ~_text_lines(patches)[:, :, None]
    worst = np.sort((patches * clear).reshape(len(patches), -1))[:, -_WORST_PATCHES:].mean(axis=1)

    # Two nearly blank pictures differ little, and still have nothing in common.
    agreed = ((copy - left) * valid * clear).sum(axis=(1, 2))
    enough = agreed > _LEAST_EXPLAINED * (copy * valid * clear).sum(axis=(1, 2)) + 1
    return np.where(enough & (count >= _FEWEST_PATCHES), worst.clip(0, 1), 1).astype(np.float32)


def lean(fit: Fit, best: int, rivals: list[int]) -> float:
    """How far the picture leans from its best frame towards other frames of that scene.

    A copy has that frame's own grain and pose, and leans nowhere. Another take is as like
    one frame's grain as the next's, and leans up to all the way. The copy's own noise cancels out.
    """
    if not rivals:
        return 0.0
    counted = fit.inside.min(axis=0) * uncovered(fit.detail.size)
    residuals = _structure(fit.residuals[[best, *rivals]], counted, fit)
    own, differences = residuals[0], residuals[0] - residuals[1:]
    pool = _gaussian(fit.detail.size, fit.detail.size, 3 * fit.detail.blur)
    # Each rival speaks where it differs least, which is where nothing has moved.
    weights = 1 / (pool @ differences**2 @ pool.T + _GRAIN)
    towards = (weights * differences).sum(axis=0) / weights.sum(axis=0)
    weighted = towards / (pool @ towards**2 @ pool.T + _GRAIN)
    return float((weighted * own).sum() / ((weighted * towards).sum() + 30))


def _text_lines(patches: Floats) -> NDArray[np.bool_]:
    """The rows of patches that a line or two of writing runs across."""
    written = (patches > _GROSS).mean(axis=2) > 0.3
    lines = written.copy()
    lines[:, 1:] |= written[:, :-1]
    lines[:, :-1] |= written[:, 1:]
    return np.asarray(lines & (lines.sum(axis=1, keepdims=True) <= _TEXT_LINES))


def _structure(pictures: Floats, counted: Floats, fit: Fit) -> Floats:
    """What is left once the local mean is taken away. Nothing leaks in from uncounted pixels."""
    blur = _gaussian(fit.detail.size, fit.detail.size, 2.5 * fit.detail.blur)
    means = blur @ (pictures * counted) @ blur.T / (blur @ counted @ blur.T + 1e-3)
    return np.asarray((pictures - means) * counted, np.float32)


@cache
def _gaussian(inputs: int, outputs: int, deviation: float) -> Floats:
    weights = np.exp(-0.5 * ((centres(outputs)[:, None] - centres(inputs)) / deviation) ** 2)
    # Numbers too small for a normal float are very slow to multiply.
    weights[weights < 1e-4] = 0
    matrix: Floats = weights / weights.sum(axis=1, keepdims=True)
    return matrix
