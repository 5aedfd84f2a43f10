"""A library's videos as runs of frames: decoded where they are online, else from signatures."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.errors import Damaged, Unreadable, Unsupported
from shotseek.media.frames import frames_between
from shotseek.media.stills import read_still
from shotseek.store.columns import SIGNATURES
from shotseek.store.snapshot import Snapshot
from shotseek.trace.pictures import FINE, SIDE, grey, tints
from shotseek.trace.shortlist import Signatures
from shotseek.values.pictures import RGB
from shotseek.values.traces import Match
from shotseek.vision.signature import thumbnails
from shotseek.vision.spectrum import WHOLE, Windows, spectrum


@dataclass(frozen=True)
class Frame:
    """On screen from `start` until `end`."""

    start: float
    end: float
    spectrum: Floats
    area: Windows
    """The part of the frame that the spectrum describes."""
    picture: NDArray[np.uint8] | None = None

    @classmethod
    def of(cls, start: float, end: float, picture: RGB) -> "Frame":
        return cls(start, end, spectrum(grey(picture), FINE.terms), WHOLE, picture)

    def distance(self, time: float) -> float:
        """Seconds from this time to the frame. Negative while it is on screen."""
        return max(self.start - time, time - self.end)


def tints_of(frames: Sequence[Frame]) -> Floats | None:
    """Signatures have no colour."""
    pictures = [frame.picture for frame in frames if frame.picture is not None]
    return np.array([tints(picture) for picture in pictures]) if pictures else None


class Source:
    def __init__(self, snapshot: Snapshot, signatures: Signatures, key: int) -> None:
        self._snapshot, self._signatures = snapshot, signatures
        self.video = snapshot.video(key)
        self._path = snapshot.locate(key)

    @property
    def is_readable(self) -> bool:
        """Whether real frames can be had. A photo that is offline still has its stored picture."""
        return self._path is not None or self.video.info.is_photo

    @property
    def period(self) -> float:
        return float(1 / self.video.info.rate) if self.video.info.rate else 0.0

    def frames(self, start: float, end: float) -> Iterator[Frame]:
        """The frames on screen in this stretch. A photo is on screen at all times."""
        if self.video.info.is_photo:
            yield Frame.of(-math.inf, math.inf, self._photo)
        elif self._path is None:
            yield from self._thumbnails(start, end)
        else:
            for (time, picture), (following, _) in pairwise(self._decoded(max(start, 0), end)):
                yield Frame.of(time, following, picture)

    def match(
        self, query: tuple[float, float], span: tuple[float, float], score: float, window: Windows
    ) -> Match:
        start, end = (min(max(time, 0.0), self.video.info.duration) for time in span)
        return Match(
            query_start=round(query[0], 6),
            query_end=round(query[1], 6),
            path=self._path or self.video.paths[0],
            start=round(start, 6),
            end=round(end, 6),
            score=round(score, 3),
            mirrored=bool(window[1, 1] < 0),
            video=self.video.id,
            verified=self.is_readable,
        )

    def _decoded(self, start: float, end: float) -> Iterator[tuple[float, RGB]]:
        """The last frame comes twice, the second time to say when it ends."""
        assert self._path
        last = None
        try:
            for last in frames_between(self._path, start, end, SIDE):
                yield last
        except (Damaged, Unreadable, Unsupported):
            # A drive was unplugged, or the file broke since it was indexed.
            self._path = None
        if last:
            yield last[0] + self.period, last[1]

    @cached_property
    def _photo(self) -> RGB:
        if self._path:
            with suppress(Damaged, Unreadable, Unsupported):
                return read_still(self._path, longest=SIDE)
        stored = self._snapshot.picture(self._snapshot.rows_of(self.video.key)[0])
        return read_still(stored, longest=SIDE)

    @cached_property
    def _rows(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The signatures in time order, and the edges of the times that each is nearest to."""
        rows = np.flatnonzero(self._signatures.rows["video"] == self.video.key)
        times = self._signatures.rows["time"][rows].astype(np.float64)
        order = np.argsort(times)
        middles = (times[order][1:] + times[order][:-1]) / 2
        return rows[order], np.concatenate([[0], middles, [self.video.info.duration]])

    def _thumbnails(self, start: float, end: float) -> Iterator[Frame]:
        rows, edges = self._rows
        wanted = np.flatnonzero((edges[1:] > start) & (edges[:-1] < end))
        spectra, areas = thumbnails(self._signatures.rows["code"][rows[wanted]])
        return map(Frame, edges[wanted].tolist(), edges[wanted + 1].tolist(), spectra, areas)


class Sources:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        rows = snapshot.column(SIGNATURES)
        assert rows is not None
        self.signatures = Signatures(rows, snapshot.dead_videos)
        self._opened: dict[int, Source] = {}

    def __getitem__(self, key: int) -> Source:
        if key not in self._opened:
            self._opened[key] = Source(self._snapshot, self.signatures, key)
        return self._opened[key]
