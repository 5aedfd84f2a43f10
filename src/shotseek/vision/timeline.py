"""The frames of a video that have been looked at, however far apart."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shotseek.vision.looks import Look, tone_change
from shotseek.vision.matching import mismatch

_PLAIN = 1.5
_UNRELATED = 0.6
_UNRELATED_HUES, _UNRELATED_BLANKS = 120.0, 135.0


class Change(NamedTuple):
    picture: float
    """What motion and lighting do not explain: about 0.6 between unrelated pictures."""
    tone: float
    """As `tone_change` gives it."""

    @property
    def size(self) -> float:
        return self.picture + min(self.tone, 60.0) / 300


def change_between(old: Look, new: Look) -> Change:
    tone = tone_change(old, new)
    hue = 2 * float(np.abs(old.tones[1:] - new.tones[1:]).mean()) if tone > 30 else 0.0
    # Cartoons and title cards may differ in nothing but colour.
    blank = max(old.detail, new.detail) < _PLAIN
    recoloured = tone / _UNRELATED_BLANKS if blank else hue / _UNRELATED_HUES
    picture = mismatch(*_shared_structure(old, new))
    return Change(max(picture, _UNRELATED * min(recoloured, 1) ** 2), tone)


def _shared_structure(old: Look, new: Look) -> tuple[NDArray[np.int8], NDArray[np.int8]]:
    """Bars come and go as a picture darkens. Only what both frames show is compared."""
    if old.window == new.window:
        return old.structure, new.structure
    shown = np.zeros((2, *old.structure.shape), np.int8)
    for mask, (top, bottom, left, right) in zip(shown, (old.window, new.window), strict=True):
        mask[top:bottom, left:right] = 1
    return old.structure * shown[1], new.structure * shown[0]


class Timeline:
    def __init__(self, times: Sequence[float]) -> None:
        self.times = times
        """When each frame appears, looked at or not."""
        self.looks: dict[int, Look] = {}
        self.frames: list[int] = []
        """The frames looked at, in order."""
        self._changes: dict[tuple[int, int], Change] = {}

    def add(self, looks: Mapping[int, Look]) -> None:
        self.looks.update(looks)
        self.frames = sorted(self.looks)

    def change(self, old: int, new: int) -> Change:
        pair = min(old, new), max(old, new)
        if pair not in self._changes:
            self._changes[pair] = change_between(self.looks[pair[0]], self.looks[pair[1]])
        return self._changes[pair]

    def steps(self) -> list[Change]:
        """From each frame looked at to the next."""
        return [self.change(old, new) for old, new in pairwise(self.frames)]

    def between(self, first: int, stop: int) -> list[int]:
        return self.frames[bisect_left(self.frames, first) : bisect_left(self.frames, stop)]

    def around(self, frame: int, before: float, after: float) -> list[int]:
        """The frames looked at from so many seconds before this one to so many after."""
        time = self.times[frame]
        first = bisect_left(self.times, time - before - 1e-4)
        return self.between(first, bisect_right(self.times, time + after + 1e-4))
