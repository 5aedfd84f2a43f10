"""Finding the very frame that a picture was taken from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from shotseek.trace.candidates import Candidate, candidates
from shotseek.trace.pictures import FINE, ROUGH, THUMBNAIL, Framing, Luma
from shotseek.trace.sources import Frame, Source, Sources
from shotseek.values.traces import Match
from shotseek.vision.alignment import align
from shotseek.vision.mismatch import mismatches, shared_with_rivals
from shotseek.vision.signature import PER_SECOND
from shotseek.vision.spectrum import MIRROR, Windows, compose, invert

_REACH = 0.8 / PER_SECOND
"""A query can lie this many seconds from the signature that is most like it."""
_ROUNDS = (2, 8, 24, 64)
_PIXELS_READ = 40e6
"""Candidates are read until their frames' sizes sum to this: twenty in full HD."""
_OTHER_VIDEOS = 6
_FINALISTS = 5
_RIVALS = 4
_RIVAL_SECONDS = 0.12

_SURE = 0.14
_DOUBTFUL = 0.4
_LEAN_WEIGHT = 0.8
_SAME_SCENE = 0.9
_OFFLINE = 0.3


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
        allowed = _DOUBTFUL - _LEAN_WEIGHT * max(self.lean, 0)
        return self.mismatch < max(_SURE, allowed)


def trace_still(sources: Sources, luma: Luma) -> list[Match]:
    """One match for each video that holds the picture, best first."""
    matches: dict[str, Match] = {}
    for seen in sightings(sources, luma):
        if seen.is_source:
            match = seen.source.match(
                (0, 0), (seen.start, seen.end), 1 - seen.mismatch, seen.window
            )
            matches.setdefault(match.video, match)
    return list(matches.values())


def sightings(sources: Sources, luma: Luma) -> list[Sighting]:
    """The best frame of each likely video, best first. Those that are offline come last."""
    found = candidates(sources.signatures, luma)
    found = [one for one in found if one.error < 2.5 * found[0].error + 0.03]
    close = [one for one in found if one.error < 1.3 * found[0].error + 0.01]
    inspector = _Inspector(luma)
    read = inspector.read(sources, found, close)
    # A take that was read and rejected outranks an offline one that is less like the query.
    offline = [one for one in close if not sources[one.video].is_readable]
    if offline and offline[0].error > 1.1 * found[0].error:
        return read
    return read + [inspector.unread(sources[one.video], one) for one in offline[:_OTHER_VIDEOS]]


class _Inspector:
    def __init__(self, luma: Luma) -> None:
        self._framing = Framing.of(luma)
        self._views = {one: self._framing.view(luma, one) for one in (THUMBNAIL, ROUGH, FINE)}

    def read(
        self, sources: Sources, found: list[Candidate], close: list[Candidate]
    ) -> list[Sighting]:
        """Decode around more and more candidates, until one frame leaves no doubt."""
        firsts = {one.video: one for one in reversed(close)}
        leading = {
            one.row for one in sorted(firsts.values(), key=lambda one: one.error)[:_OTHER_VIDEOS]
        }
        queue = sorted(found, key=lambda one: one.row not in leading)
        queue = [one for one in queue if sources[one.video].is_readable]
        sizes = (sources[one.video].video.info for one in queue)
        affordable = np.cumsum([size.width * size.height for size in sizes]) <= _PIXELS_READ
        queue = queue[: max(int(affordable.sum()), _ROUNDS[1])]

        best: dict[int, Sighting] = {}
        done = 0
        for count in _ROUNDS:
            by_video = defaultdict(list)
            for candidate in queue[done : count + len(leading) - 1]:
                by_video[candidate.video].append(candidate)
            done = count + len(leading) - 1
            for key, group in by_video.items():
                seen = self._best_frame(sources[key], group)
                if seen and (key not in best or seen.mismatch < best[key].mismatch):
                    best[key] = seen
            if any(seen.stands_out and seen.is_source for seen in best.values()):
                break
            if count >= _ROUNDS[1] and all(seen.mismatch > _SAME_SCENE for seen in best.values()):
                break
        read = (seen for seen in best.values() if seen.source.is_readable)
        return sorted(read, key=lambda seen: seen.mismatch)

    def unread(self, source: Source, candidate: Candidate) -> Sighting:
        """All that can be said of a candidate whose video is offline."""
        frame = next(source.frames(candidate.time, candidate.time + 1e-3))
        window = compose(invert(frame.area), self._framing.on_source(candidate.window))
        fit = align(self._views[THUMBNAIL], frame.spectrum, window, THUMBNAIL, steps=2)
        span = candidate.time, candidate.time + source.period
        return Sighting(
            source, *span, compose(frame.area, fit.windows[0]), float(mismatches(fit)[0])
        )

    def _best_frame(self, source: Source, group: list[Candidate]) -> Sighting | None:
        kept: list[tuple[float, Frame, Windows]] = []
        for frame, candidate in _frames_near(source, group):
            starts = self._framing.on_source(np.array([candidate.window, group[0].window]))
            starts = np.concatenate([starts, compose(MIRROR, starts[:1])])
            fit = align(self._views[ROUGH], frame.spectrum, starts, ROUGH, steps=2)
            errors = fit.errors()
            kept.append((float(errors.min()), frame, fit.windows[errors.argmin()]))
        if not kept:
            return None
        kept.sort(key=lambda entry: entry[0])
        chosen = _finalists([frame.start for _, frame, _ in kept], [error for error, *_ in kept])
        frames = [kept[place][1] for place in chosen]
        spectra = np.array([frame.spectrum for frame in frames])
        windows = np.array([kept[place][2] for place in chosen])
        fit = align(self._views[FINE], spectra, windows, FINE, steps=3)
        scores = mismatches(fit)
        best = int((scores + 4 * fit.errors()).argmin())
        apart = [
            place
            for place, frame in enumerate(frames)
            if place != best and abs(frame.start - frames[best].start) > _RIVAL_SECONDS
        ]
        lean = shared_with_rivals(fit, best, apart[:_RIVALS])
        stands_out = lean < 0.1 and bool((scores[apart] > 2 * scores[best]).all())
        span = frames[best].start, frames[best].end
        return Sighting(source, *span, fit.windows[best], float(scores[best]), lean, stands_out)


def _frames_near(source: Source, group: list[Candidate]) -> Iterator[tuple[Frame, Candidate]]:
    """Each frame within reach of a candidate, with the nearest. Near runs are decoded as one."""
    times = np.array([candidate.time for candidate in group])
    ordered = np.sort(times)
    for run in np.split(ordered, np.flatnonzero(np.diff(ordered) > 1.5) + 1):
        for frame in source.frames(run[0] - _REACH, run[-1] + _REACH):
            distances = np.maximum(frame.start - times, times - frame.end)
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
