"""Laying a copy over its source, through a crop and a grade, and measuring what is left over."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from shotseek.arrays import Floats
from shotseek.vision.spectrum import WHOLE, Windows, centres, positions, sample

_NOISE = 1.0
"""Grey levels by which even a faithful copy differs."""
_LONGEST_STEP = 0.04


@dataclass(frozen=True)
class Detail:
    """How finely two pictures are compared."""

    size: int
    blur: float

    @property
    def terms(self) -> int:
        """Higher frequencies than this leave no trace in a view."""
        return self.size * 4 // 3

    def view(self, spectra: Floats, windows: Windows = WHOLE) -> Floats:
        return sample(spectra[..., : self.terms, : self.terms], windows, self.size, self.blur)


@dataclass(frozen=True)
class Fit:
    """One copy for each source, aligned. The pictures have shape (n, size, size)."""

    windows: Windows
    """The part of each source that the copy shows."""
    copies: Floats
    residuals: Floats
    """What the graded source leaves unexplained."""
    inside: Floats
    """1 where the copy lies within the source."""
    detail: Detail

    def only(self, place: int) -> "Fit":
        parts = self.windows, self.copies, self.residuals, self.inside
        windows, copies, residuals, inside = (part[place : place + 1] for part in parts)
        return Fit(windows, copies, residuals, inside, self.detail)

    def errors(self) -> Floats:
        """Residual over contrast, from 0 to about 1."""
        trust = self.inside * _trust(self.copies.shape[-1])
        total = trust.sum(axis=(1, 2), keepdims=True) + 1e-6
        mean = (trust * self.copies).sum(axis=(1, 2), keepdims=True) / total
        contrast = (trust * np.abs(self.copies - mean)).sum(axis=(1, 2)) + 1e-6
        errors: Floats = ((trust * np.abs(self.residuals)).sum(axis=(1, 2)) + 1e-6) / contrast
        return errors


@cache
def uncovered(size: int) -> Floats:
    """0 at the bottom and in the corners, where subtitles and logos go, and 1 elsewhere."""
    down, across = centres(size)[:, None], centres(size)[None, :]
    corners = (np.abs(across - 0.5) > 0.22) & (np.abs(down - 0.5) > 0.25)
    return np.asarray(~corners & (down < 0.8), np.float32)


@cache
def _trust(size: int) -> Floats:
    # The rim may hold what is left of a bar.
    within = np.abs(centres(size) - 0.5) < 0.46
    return np.asarray(np.maximum(uncovered(size) * np.outer(within, within), 0.05), np.float32)


def align(
    copies: Floats,
    sources: Floats,
    windows: Windows,
    detail: Detail,
    steps: int,
    shown: Floats | float = 1.0,
    tints: Floats | None = None,
) -> Fit:
    """Fit each source's window and tone curve to its copy, by reweighted Gauss-Newton steps.

    `copies` are views at this detail, `sources` are spectra. Either, or `windows`, may be one
    for all. With no steps the windows stay as they are. `shown` masks the copies. `tints` are two
    spectra of each source's colour, some of which a grade moves into the copy's grey.
    """
    size = detail.size
    views = detail.view(sources, windows)
    shape = np.broadcast_shapes(views.shape, copies.shape, (1, size, size))
    copies = np.broadcast_to(copies, shape)
    windows = np.broadcast_to(windows, (shape[0], 2, 2))
    weights = inside(windows, size) * shown * _trust(size)
    for _ in range(steps):
        terms = np.concatenate([_tones(views, shape), _motions(views, shape)], axis=1)
        solution, residuals = _regress(copies, terms, weights)
        windows = _moved(windows, solution, views, copies)
        weights = inside(windows, size) * shown * _trust(size) * _agreement(residuals)
        views = detail.view(sources, windows)
    tones = _tones(views, shape)
    if tints is not None:
        colours = detail.view(tints, windows[:, None]) / 64
        tones = np.concatenate([tones, colours, colours**2, colours * tones[:, 1:2]], axis=1)
    _, residuals = _regress(copies, tones, weights)
    _, residuals = _regress(copies, tones, weights * _agreement(residuals))
    return Fit(windows, copies, residuals, inside(windows, size) * shown, detail)


def inside(windows: Windows, size: int) -> Floats:
    """1 where a window lies within its picture, and 0 beyond."""
    within = np.abs(positions(windows, size) - 0.5) < 0.5
    return np.asarray(within[:, 0, :, None] & within[:, 1, None, :], np.float32)


def _tones(views: Floats, shape: tuple[int, ...]) -> Floats:
    """The terms of a cubic tone curve, and of softening or sharpening down and across."""
    terms = np.zeros((shape[0], 6, *shape[1:]), np.float32)
    centred = views - views.mean(axis=(-2, -1), keepdims=True)
    terms[:, 0] = 1
    terms[:, 1] = centred / (centred.std(axis=(-2, -1), keepdims=True) + _NOISE)
    terms[:, 2] = terms[:, 1] ** 2
    terms[:, 3] = terms[:, 2] * terms[:, 1]
    terms[:, 4, 1:-1] = np.diff(terms[:, 1], 2, axis=1)
    terms[:, 5, :, 1:-1] = np.diff(terms[:, 1], 2, axis=2)
    return terms


def _motions(views: Floats, shape: tuple[int, ...]) -> Floats:
    """How a view changes as its window shifts and stretches, down and then across."""
    terms = np.zeros((shape[0], 4, *shape[1:]), np.float32)
    offsets = centres(shape[-1]) - 0.5
    terms[:, 0, 1:-1] = (views[..., 2:, :] - views[..., :-2, :]) / 2
    terms[:, 1] = terms[:, 0] * offsets[:, None]
    terms[:, 2, :, 1:-1] = (views[..., 2:] - views[..., :-2]) / 2
    terms[:, 3] = terms[:, 2] * offsets
    return terms


def _regress(copies: Floats, terms: Floats, weights: Floats) -> tuple[Floats, Floats]:
    count, unknowns = terms.shape[:2]
    design = terms.reshape(count, unknowns, -1)
    weighted = design * weights.reshape(count, 1, -1)
    # The ridge keeps a featureless picture from making the system singular.
    normal = weighted @ design.swapaxes(1, 2) + 0.01 * np.eye(unknowns, dtype=np.float32)
    solution = np.linalg.solve(normal, weighted @ copies.reshape(count, -1, 1))
    predicted = (solution.swapaxes(1, 2) @ design).reshape(copies.shape)
    return solution[..., 0].astype(np.float32), copies - predicted


def _agreement(residuals: Floats) -> Floats:
    scale = 1.5 * np.abs(residuals).mean(axis=(1, 2), keepdims=True) + _NOISE
    weights: Floats = 1 / np.square(1 + np.square(residuals / scale))
    return weights


def _moved(windows: Windows, solution: Floats, views: Floats, copies: Floats) -> Windows:
    gains = (copies.std(axis=(-2, -1)) + _NOISE) / (views.std(axis=(-2, -1)) + _NOISE)
    moves = solution[:, -4:].reshape(-1, 2, 2) / (gains[:, None, None] * copies.shape[-1])
    shifts = moves[..., 0].clip(-_LONGEST_STEP, _LONGEST_STEP)
    stretches = moves[..., 1].clip(-2 * _LONGEST_STEP, 2 * _LONGEST_STEP)
    changes = np.stack([shifts - stretches / 2, stretches], axis=-1)
    moved: Windows = windows + windows[..., 1:] * changes
    return moved
