"""The frames decoded so far, and those worth decoding while their references are still at hand.

Going back for one frame costs its whole GOP again. What is foreseen here only saves that time:
the sampler decides which frames count.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from shotseek.media.reader import Reader
from shotseek.media.small import Shrinker
from shotseek.media.table import Table
from shotseek.scan.hints import anchor_frames, inside
from shotseek.vision.cuts import may_hide_transition, may_jump
from shotseek.vision.looks import look_at
from shotseek.vision.timeline import Change, Timeline

AGREED = 0.4
"""A picture this close to the next keyframe leaves no room for a transition before it."""


class Decoded:
    def __init__(self, reader: Reader, table: Table, regular: list[int], hinted: list[int]) -> None:
        self._all = Timeline(table.times.tolist())
        self.looks = self._all.looks
        self._reader, self._shrinker = reader, Shrinker()
        self._regular, self._hinted = regular, hinted
        self._anchors, self._keys = anchor_frames(table), table.keyframes.tolist()
        self._opened: set[int] = set()
        """The keyframes that decoding goes on towards, until the picture agrees with them."""

    def decode(self, frames: set[int]) -> Iterator[int]:
        """Each of these frames once it is in `looks`, and no earlier one of its GOP is due."""
        due = frames - self.looks.keys()
        yield from sorted(frames - due)
        ready: list[int] = []
        for number, frame in self._reader.read(due):
            if number in self.looks:
                continue
            self.looks[number] = look_at(*self._shrinker.shrink(frame))
            due.discard(number)
            if self._reader.prompt:
                due |= self._reader.add({*self._leapt(number), *self._onward(number, due)})
            if number in frames:
                ready.append(number)
            if ready and max(ready) < min(due, default=math.inf):
                yield from sorted(ready)
                ready.clear()
        yield from sorted(ready)

    def _leapt(self, frame: int) -> Iterable[int]:
        """The B-frames shown before this anchor, if a cut may lie among them."""
        at = bisect_left(self._anchors, frame)
        if not at or self._anchors[at : at + 1] != [frame]:
            return ()
        return self._if_jump(self._anchors, at - 1)

    def _onward(self, frame: int, due: set[int]) -> Iterable[int]:
        """More of this GOP, if no more is due and the next keyframe is not accounted for."""
        at, ahead = bisect_left(self._regular, frame), bisect_right(self._keys, frame)
        if self._regular[at : at + 1] != [frame] or ahead == len(self._keys):
            return ()
        key, following = self._keys[ahead], self._regular[at + 1]
        if key not in self.looks or not due.isdisjoint(range(frame, key)):
            return ()
        if following == key:
            return self._if_jump(self._regular, at)
        step = self._all.change(frame, key)
        if key not in self._opened and may_hide_transition(step, self._steps(self._keys, ahead)):
            self._opened.add(key)
        if inside(self._hinted, frame, key) or (key in self._opened and step.size >= AGREED):
            return [*inside(self._hinted, frame, following), following]
        return ()

    def _if_jump(self, frames: list[int], at: int) -> range:
        """All that lies in the step from `frames[at]` to the next, if it may hold a cut."""
        between = range(frames[at] + 1, frames[at + 1])
        steps = self._steps(frames, at) if between else []
        jumps = steps and may_jump(steps[0], self._steps(frames, at - 1, at + 1))
        return between if jumps else range(0)

    def _steps(self, frames: list[int], *places: int) -> list[Change]:
        """From each of these places in `frames` to the next, where both are decoded."""
        pairs = (frames[at : at + 2] for at in places if 0 <= at < len(frames) - 1)
        return [self._all.change(*pair) for pair in pairs if self.looks.keys() >= set(pair)]
