"""Playing a query and its source together, from one frame that they share, until they part."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

import numpy as np

from shotseek.trace.pictures import MEDIUM, THUMBNAIL, Framing
from shotseek.trace.reel import Reel
from shotseek.trace.sources import Frame, Source, tints_of
from shotseek.vision.alignment import Fit, align
from shotseek.vision.mismatch import mismatches
from shotseek.vision.spectrum import Windows, compose, invert

REACH = 12.0
"""The seconds followed either way from one frame, which bounds what is held of the query."""
PATIENCE = 0.25
"""A flash or a badly coded frame this many seconds long does not end a piece."""

_STRIDE_BACK = 2.0
_DECISIVE = 0.85


@dataclass(frozen=True)
class Standard:
    """How well frames must agree. Mismatches run from 0 to 1."""

    share: float
    typical: float
    """That share of a piece's frames must be better than this."""
    fine: float
    """A frame better than this belongs, however much better its neighbours are."""
    worst: float


ONLINE = Standard(share=0.5, typical=0.3, fine=0.2, worst=0.55)
OFFLINE = Standard(share=0.2, typical=0.23, fine=0.7, worst=0.7)
"""Only the query frames that fall on a signature can agree well with one."""


@dataclass(frozen=True)
class Step:
    """A query frame, and the source frame that it shows."""

    number: int
    start: float
    end: float
    mismatch: float
    offset: float
    """Source time less query time, going by the best of the frames tried."""
    certainty: float
    """How much better that frame was than the next best."""


@dataclass(frozen=True)
class Lead:
    """A place from which to follow."""

    source: Source
    number: int
    offset: float
    framing: Framing
    window: Windows

    @property
    def standard(self) -> Standard:
        return ONLINE if self.source.is_readable else OFFLINE


def follow(reel: Reel, lead: Lead) -> list[Step]:
    """The query frames round the lead's that show its source, in order."""
    forward = _walk(reel, lead, 1, [])
    if not forward:
        return []
    backward = _walk(reel, lead, -1, [step.mismatch for step in forward])
    return backward[::-1] + forward


def _walk(reel: Reel, lead: Lead, direction: int, seen: list[float]) -> list[Step]:
    origin, offset, window = reel.times[lead.number], lead.offset, lead.window
    online = lead.source.is_readable
    detail = MEDIUM if online else THUMBNAIL
    playhead = _Playhead(lead.source, origin + offset, direction)
    recent = deque(reversed(seen[:15]), maxlen=15)
    steps: list[Step] = []
    number, agreed = lead.number - (direction < 0), origin
    while reel.has(number) and abs((time := reel.times[number]) - origin) <= REACH:
        frames, expected = playhead.around(time + offset)
        if not frames or online != lead.source.is_readable:
            break
        view = lead.framing.view(reel[number], detail)
        spectra = np.array([frame.spectrum[: detail.terms, : detail.terms] for frame in frames])
        areas = np.array([frame.area for frame in frames])
        fit = align(view, spectra, compose(invert(areas), window), detail, steps=0)
        errors = fit.errors()
        best = int(errors.argmin())
        shown = best if errors[best] < _DECISIVE * errors[expected] else expected
        usual = median(recent) if recent else 1.0
        limit = min(max(2.5 * usual, lead.standard.fine), lead.standard.worst)
        mismatch = _mismatch(fit, shown)
        if mismatch > 0.7 * limit and online:
            # The edit may pan or zoom over its source, or be strongly graded.
            tints = tints_of([frames[shown]])
            fit = align(view, spectra[shown], fit.windows[shown], detail, steps=2, tints=tints)
            if (moved := _mismatch(fit, 0)) < min(0.8 * mismatch, limit):
                mismatch, window = moved, fit.windows[0]
        if mismatch < limit:
            frame, middle = frames[shown], (frames[best].start + frames[best].end) / 2
            certainty = float(np.ptp(np.sort(errors)[:2]))
            steps.append(Step(number, frame.start, frame.end, mismatch, middle - time, certainty))
            offset = min(max(offset, frame.start - time + 1e-4), frame.end - time - 1e-4)
            recent.append(mismatch)
            agreed = time
        elif abs(time - agreed) > PATIENCE:
            break
        number += direction
    return steps


def _mismatch(fit: Fit, place: int) -> float:
    return float(mismatches(fit.only(place))[0])


class _Playhead:
    """The few source frames round a time that moves one way."""

    def __init__(self, source: Source, time: float, direction: int) -> None:
        self._direction = direction
        lead_in = 2 * max(source.period, 0 if source.is_readable else 0.25)
        self._coming = (
            source.frames(time - lead_in, time + 2 * REACH)
            if direction > 0
            else _backward(source, time + lead_in)
        )
        self._held: deque[Frame] = deque(maxlen=5)

    def around(self, time: float) -> tuple[list[Frame], int]:
        """The frame nearest this time and its neighbours, and its place among them."""
        while not self._is_beyond(time) and (frame := next(self._coming, None)):
            self._held.append(frame)
        distances = [frame.distance(time) for frame in self._held]
        if not distances or min(distances) > 0.1:
            return [], 0
        nearest = int(np.argmin(distances))
        first = max(nearest - 1, 0)
        return list(self._held)[first : nearest + 2], nearest - first

    def _is_beyond(self, time: float) -> bool:
        if not self._held:
            return False
        return self._held[-1].start > time if self._direction > 0 else self._held[-1].end <= time


def _backward(source: Source, time: float) -> Iterator[Frame]:
    while time > 0:
        frames = [frame for frame in source.frames(time - _STRIDE_BACK, time) if frame.start < time]
        if not frames:
            return
        yield from reversed(frames)
        time = frames[0].start
