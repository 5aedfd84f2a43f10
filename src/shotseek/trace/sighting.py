"""Looking closely at candidates: which frame is the query, and is it that frame at all?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.trace.candidates import Candidate
from shotseek.trace.pictures import FINE, ROUGH, THUMBNAIL, Framing, Luma
from shotseek.trace.sources import Frame, Source, tints_of
from shotseek.vision.alignment import align
from shotseek.vision.mismatch import lean, mismatches
from shotseek.vision.signature import PER_SECOND
from shotseek.vision.spectrum import MIRROR, Windows, compose, invert

_REACH = 1.1 / PER_SECOND
"""Seconds from a signature. A shot's last frame may be a whole step past its last one."""
_FRAMES_HELD = 80
_FINALISTS = 5
_RIVALS = 4
_RIVAL_SECONDS = 0.12

_SURE = 0.16
"""This close is a match whatever its lean, as a master is to the proxy that was indexed."""
_ONLINE = 0.35
_LEAN_WEIGHT = 2.4
_OFFLINE = 0.38


@dataclass(frozen=True)
class Sighting:
    """A frame that the query may have been taken from."""

    source: Source
    start: float
    end: float
    window: Windows
    """The part of the frame that the query's views show."""
    mismatch: float
    lean: float = 0.0
    stands_out: bool = False
    """Whether the frames around it are clearly worse."""

    @property
    def is_source(self) -> bool:
        if not self.source.is_readable:
            return self.mismatch < _OFFLINE
        doubted = self.mismatch * (1 + _LEAN_WEIGHT * max(self.lean, 0))
        return self.mismatch < _SURE or doubted < _ONLINE


class Inspector:
    def __init__(self, luma: Luma) -> None:
        self._framing = Framing.of(luma)
        self._views = {one: self._framing.view(luma, one) for one in (THUMBNAIL, ROUGH, FINE)}

    def unread(self, source: Source, candidate: Candidate) -> Sighting:
        """All that can be said of a candidate whose video is offline."""
        frames = list(source.frames(candidate.time - _REACH, candidate.time + _REACH))
        own = min(frames, key=lambda frame: frame.distance(candidate.time))
        # The query may lie part of the way to the signature before or after.
        blends = [0.65 * own.spectrum + 0.35 * frame.spectrum for frame in frames]
        window = compose(invert(own.area), self._framing.on_source(candidate.window))
        fit = align(self._views[THUMBNAIL], np.array(blends), window, THUMBNAIL, steps=2)
        scores = mismatches(fit)
        window = compose(own.area, fit.windows[scores.argmin()])
        span = candidate.time, candidate.time + source.period
        return Sighting(source, *span, window, float(scores.min()))

    def read(self, source: Source, group: list[Candidate]) -> Sighting | None:
        """The best frame near any of one video's candidates, of which the first is the best."""
        kept: list[tuple[float, Frame, Windows]] = []
        for frame, candidate in _frames_near(source, group):
            starts = self._framing.on_source(np.array([candidate.window, group[0].window]))
            starts = np.concatenate([starts, compose(MIRROR, starts[:1])])
            fit = align(self._views[ROUGH], frame.spectrum, starts, ROUGH, steps=2)
            errors = fit.errors()
            kept.append((float(errors.min()), frame, fit.windows[errors.argmin()]))
            kept.sort(key=lambda entry: entry[0])
            del kept[_FRAMES_HELD:]
        if not kept:
            return None
        chosen = _finalists([frame.start for _, frame, _ in kept], [error for error, *_ in kept])
        frames = [kept[place][1] for place in chosen]
        spectra = np.array([frame.spectrum for frame in frames])
        windows = np.array([kept[place][2] for place in chosen])
        fit = align(self._views[FINE], spectra, windows, FINE, steps=3, tints=tints_of(frames))
        scores = mismatches(fit)
        best = int((scores + 4 * fit.errors()).argmin())
        apart = [
            place
            for place, frame in enumerate(frames)
            if place != best and abs(frame.start - frames[best].start) > _RIVAL_SECONDS
        ]
        leaning = lean(fit, best, apart[:_RIVALS])
        stands_out = leaning < 0.15 and bool((scores[apart] > 2 * scores[best]).all())
        span = frames[best].start, frames[best].end
        return Sighting(source, *span, fit.windows[best], float(scores[best]), leaning, stands_out)


def _frames_near(source: Source, group: list[Candidate]) -> Iterator[tuple[Frame, Candidate]]:
    """Each frame within reach of a candidate, with the nearest. Near runs are decoded as one."""
    times = np.array([candidate.time for candidate in group])
    ordered = np.sort(times)
    for run in np.split(ordered, np.flatnonzero(np.diff(ordered) > 1.5) + 1):
        for frame in source.frames(run[0] - _REACH, run[-1] + _REACH):
            distances = np.array([frame.distance(time) for time in times])
            if distances.min() <= _REACH:
                yield frame, group[int(distances.argmin())]


def _finalists(times: Sequence[float], errors: Sequence[float]) -> list[int]:
    """Of frames ranked roughly: the best, any that tie with them, and a few from other times."""
    tied = sum(error < 1.15 * errors[0] for error in errors)
    chosen = list(range(min(max(tied, _FINALISTS), 6 * _FINALISTS, len(times))))
    rivals = [0]
    for place, time in enumerate(times):
        if len(rivals) <= _RIVALS and all(abs(time - times[i]) > _RIVAL_SECONDS for i in rivals):
            rivals.append(place)
    return sorted({*chosen, *rivals})
