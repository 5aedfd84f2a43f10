"""Choosing the frames to decode: few at first, then more wherever a transition may hide."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from shotseek.media.reader import Reader
from shotseek.media.table import Table
from shotseek.scan.foresight import AGREED, Decoded
from shotseek.scan.hints import hinted_frames, inside, regular_frames
from shotseek.vision.cuts import context_for, may_hide_cut, may_hide_transition, stands_out
from shotseek.vision.looks import tone_change
from shotseek.vision.timeline import Timeline

_LONGEST_SKIP = 2.1
_BUSY = 0.36
_STRANGE_TONE = 25.0


def sample(reader: Reader, table: Table, watched: range) -> Timeline:
    """Enough frames to place every transition, and four a second of those that are `watched`.

    Elsewhere a GOP is left undecoded if its keyframes agree and its packet sizes are even.
    """
    sampler = _Sampler(reader, table)
    sampler.look(sampler.first_frames(watched))
    sampler.open_gops()
    sampler.look(sampler.strangers())
    while sampler.look(sampler.doubtful_frames()):
        pass
    return sampler.timeline


class _Sampler:
    def __init__(self, reader: Reader, table: Table) -> None:
        self.timeline = Timeline(table.times.tolist())
        self._table = table
        self._regular, self._hinted = regular_frames(table), hinted_frames(table)
        self._decoded = Decoded(reader, table, self._regular, self._hinted)

    def look(self, frames: Iterable[int]) -> bool:
        """Add these frames to the timeline, and say whether any was new."""
        new = {f for f in frames if 0 <= f < self._table.frames and f not in self.timeline.looks}
        looks = {frame: self._decoded.looks[frame] for frame in self._decoded.decode(new)}
        self.timeline.add(looks)
        return bool(looks)

    def first_frames(self, watched: range) -> set[int]:
        regular, times = self._regular, self.timeline.times
        frames = set(self._table.keyframes.tolist()).intersection(regular)
        frames.update((regular[0], regular[-1]), filter(watched.__contains__, regular))
        for old, new in pairwise(sorted(frames)):
            skipped = inside(regular, old, new)
            if not skipped or times[new] - times[old] > _LONGEST_SKIP:
                frames.update(skipped, inside(self._hinted, old, new))
        return frames

    def open_gops(self) -> None:
        """Decode into each doubtful GOP, until the picture agrees with the next keyframe."""
        timeline, frames, steps = self.timeline, self.timeline.frames, self.timeline.steps()
        for gap, (old, new) in enumerate(pairwise(frames)):
            skipped, hinted = inside(self._regular, old, new), inside(self._hinted, old, new)
            beside = [steps[other] for other in (gap - 1, gap + 1) if 0 <= other < len(steps)]
            if not skipped or not (hinted or may_hide_transition(steps[gap], beside)):
                continue
            for frame in self._decoded.decode({*skipped, *hinted, new - 1}):
                timeline.add({frame: self._decoded.looks[frame]})
                if frame >= max(hinted, default=old) and timeline.change(frame, new).size < AGREED:
                    break

    def strangers(self) -> Iterator[int]:
        """Frames already decoded that may show a brief shot, or a brief dissolve."""
        decoded, looks = sorted(self._decoded.looks), self._decoded.looks
        for ends, step in zip(pairwise(self.timeline.frames), self.timeline.steps(), strict=True):
            busy = step.size > _BUSY and step.tone > _STRANGE_TONE / 2
            for frame in inside(decoded, *ends):
                if (
                    busy
                    or min(tone_change(looks[frame], looks[end]) for end in ends) > _STRANGE_TONE
                ):
                    yield frame

    def doubtful_frames(self) -> set[int]:
        """Those it takes to place a cut to the frame, or to tell a small one from movement."""
        doubtful: set[int] = set()
        frames, steps = self.timeline.frames, self.timeline.steps()
        for gap, (old, new) in enumerate(pairwise(frames)):
            if inside(self._regular, old, new) or not may_hide_cut(frames, steps, gap):
                continue
            if new - old > 1:
                # Frames that are already decoded narrow the gap for nothing.
                between = range(old + 1, new)
                doubtful.update(self._decoded.looks.keys() & between or between)
            elif not stands_out(steps, gap):
                reach = context_for(steps[gap])
                doubtful.update(range(old - reach, new + reach + 1))
        return doubtful
