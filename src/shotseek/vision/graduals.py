"""Dissolves, fades and wipes: stretches whose frames are mixes of the pictures at their ends."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.values.transitions import Transition
from shotseek.vision.blends import as_patches, fit_mixes
from shotseek.vision.looks import likeness
from shotseek.vision.timeline import Timeline

_LONGEST_SECONDS = 2.6
_WINDOW_STEPS = (2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28, 36, 46, 60, 80)
_LEAST_TONE, _LEAST_CHANGE = 8.0, 0.45
_LARGEST_STEP, _LARGEST_RETREAT = 0.62, 0.12
_WORST_MIX = 0.25
_DISSOLVE_COST = 0.4
_WIPE_ERROR, _WIPE_PATCH_ERROR = 0.15, 0.14
_SAME_LAYOUT = 0.7
_SETTLE_SECONDS = 0.3
_BATCH = 600


def find_graduals(timeline: Timeline, cuts: Sequence[int]) -> list[Transition]:
    """The best of each set of windows that overlap, in order."""
    found: list[tuple[float, Transition]] = []
    for start in range(0, len(timeline.frames), _BATCH):
        stretch = _Stretch(
            timeline, timeline.frames[start : start + _BATCH + _WINDOW_STEPS[-1]], cuts
        )
        found.extend(filter(None, (stretch.judge(*window) for window in stretch.windows())))
    kept: list[Transition] = []
    for _, gradual in sorted(found, key=lambda judged: -judged[0]):
        if all(gradual.last <= other.first or other.last <= gradual.first for other in kept):
            kept.append(gradual)
    return sorted(kept, key=lambda gradual: gradual.first)


class _Stretch:
    """Part of a timeline as arrays. Windows are pairs of indices into it."""

    def __init__(self, timeline: Timeline, frames: list[int], cuts: Sequence[int]) -> None:
        looks = [timeline.looks[frame] for frame in frames]
        cells = np.array([look.cells for look in looks])
        self._timeline, self._frames = timeline, frames
        self._times = np.array([timeline.times[frame] for frame in frames])
        self._shots = np.searchsorted(cuts, frames, "right")
        self._patches = as_patches(cells)
        self._tones = np.array([look.tones for look in looks])
        self._fine = np.array([look.detail**2 for look in looks])
        self._coarse = cells.var(axis=(2, 3)).sum(axis=1)

    def windows(self) -> Iterator[tuple[int, int]]:
        """Those that pass the tests which are cheap to make on all at once."""
        for steps in _WINDOW_STEPS:
            old = np.arange(0, len(self._frames) - steps, 1 + steps // 7)
            old = old[self._shots[old] == self._shots[old + steps]]
            new = old + steps
            tone = np.abs(self._tones[new] - self._tones[old]).mean(axis=(2, 3)).sum(axis=1)
            old = old[
                (tone > _LEAST_TONE) & (self._times[new] - self._times[old] < _LONGEST_SECONDS)
            ]
            mixed = np.zeros(len(old), np.bool_)
            for middle in {(steps + 1) // 3, (2 * steps + 1) // 3}:
                fits = fit_mixes(self._patches, old[:, None] + np.array([0, middle, steps]))
                mixed |= _midway(fits) & (fits[:, 1:3].min(axis=1) < _WORST_MIX)
            yield from ((first, first + steps) for first in old[mixed].tolist())

    def judge(self, old: int, new: int) -> tuple[float, Transition] | None:
        """The merit and extent of the transition in this window, if it holds one."""
        between = np.arange(old + 1, new)
        fits = fit_mixes(self._patches, np.array([(old, middle, new) for middle in between]))
        shares = np.concatenate([[0], fits[:, 0], [1]])
        progress = np.diff(shares)
        if progress.max() > _LARGEST_STEP or progress.min() < -_LARGEST_RETREAT:
            return None
        midway = _midway(fits)
        fit = max(
            self._as_dissolve(old, new, between[midway], fits[midway]),
            self._as_wipe(old, new, fits[midway]),
        )
        ends = [self._timeline.looks[self._frames[end]] for end in (old, new)]
        # Under a slow zoom or a change of light, the ends keep one composition.
        if fit <= 0 or (likeness(*ends) > _SAME_LAYOUT and not any(end.is_blank for end in ends)):
            return None
        change = self._timeline.change(self._frames[old], self._frames[new])
        if change.picture < _LEAST_CHANGE or not (self._rests(old, -1) and self._rests(new, 1)):
            return None
        return fit + change.size, Transition(*_extent(self._frames[old : new + 1], shares), True)

    def _as_dissolve(self, old: int, new: int, middles: NDArray[np.int64], fits: Floats) -> float:
        """Positive if it fits. Two pictures laid over each other lose contrast; a pan does not."""
        share = fits[:, 0]
        fine, coarse = (
            float(np.mean(energy[middles] / ((1 - share) * energy[old] + share * energy[new] + 1)))
            for energy in (self._fine, self._coarse)
        )
        cost = float(fits[:, 1].mean()) + 0.2 * fine + 0.15 * coarse
        return _DISSOLVE_COST - cost if fine < 0.88 else 0.0

    def _as_wipe(self, old: int, new: int, fits: Floats) -> float:
        """Positive if it fits. Something plain that covers the lens is no second picture."""
        plainer, richer = sorted(self._fine[[old, new]])
        error = float(fits[:, 2].mean())
        if plainer < 0.05 * richer or fits[:, 3].mean() > _WIPE_PATCH_ERROR:
            return 0.0
        return _WIPE_ERROR - error if error < 0.65 * fits[:, 1].mean() else 0.0

    def _rests(self, end: int, direction: int) -> bool:
        """Whether the picture at one end stays a while, as it would not in mid-swing."""
        frame, timeline = self._frames[end], self._timeline
        if timeline.looks[frame].is_blank:
            return True
        later = direction * (self._times - self._times[end])
        near = (later >= 0) & (later <= _SETTLE_SECONDS) & (self._shots == self._shots[end])
        beyond = self._frames[np.flatnonzero(near)[::direction][-1]]
        return timeline.change(frame, beyond).picture < 0.5


def _midway(fits: Floats) -> NDArray[np.bool_]:
    return np.asarray(np.abs(fits[:, 0] - 0.5) < 0.35)


def _extent(frames: list[int], shares: NDArray[np.float64]) -> tuple[int, int]:
    """Where the ramp of the shares, drawn through its middle, meets nothing and everything."""
    # An end may be a keyframe far beyond the frames that were decoded.
    step = int(2 * np.median(np.diff(frames)))
    frames = [max(frames[0], frames[1] - step), *frames[1:-1], min(frames[-1], frames[-2] + step)]
    early, late = np.interp([0.2, 0.8], np.maximum.accumulate(shares), frames)
    tail = (late - early) / 3
    first = min(max(round(early - tail), frames[0]) + 1, frames[-1])
    return first, max(min(round(late + tail), frames[-1]) - 1, first)
