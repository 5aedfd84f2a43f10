"""From a picture to the stored frames most like it, by signatures alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.trace.pictures import THUMBNAIL, Luma
from shotseek.trace.shortlist import Shortlist, Signatures, shortlist
from shotseek.vision.alignment import align, inside
from shotseek.vision.bars import picture_windows
from shotseek.vision.signature import TERMS, thumbnails
from shotseek.vision.spectrum import MIRROR, Windows, compose, invert, spectrum

_ALIGNED_OF_A_GUESS = 300
_ALIGNED_OF_A_VIDEO = 24
_SCENE_ROWS = 6000
_BATCH = 250
_KEPT = 64
_WORST_ERROR = 0.5


@dataclass(frozen=True)
class Candidate:
    row: int
    video: int
    time: float
    window: Windows
    """Where the query's whole frame, bars and all, lies on the source's."""
    error: float
    guess: int


def candidates(signatures: Signatures, luma: Luma) -> list[Candidate]:
    """Best first. A blank picture has none."""
    aligner = _Aligner(signatures, luma)
    listed = shortlist(signatures, aligner.spectra)
    if not len(listed.rows):
        return []
    videos = signatures.rows["video"][listed.rows]
    varied = np.flatnonzero(_ranks(videos * 8 + listed.guesses) < _ALIGNED_OF_A_VIDEO)
    varied = varied[_ranks(listed.guesses[varied]) < _ALIGNED_OF_A_GUESS]
    found = aligner.aligned(listed.rows[varied], listed.guesses[varied], listed.windows[varied])
    leader = min(range(len(found)), key=lambda place: found[place].error)
    found += aligner.same_scene(found[leader], _like(listed, varied[leader], varied))
    polished = aligner.polished(sorted(found, key=_error)[:_KEPT])
    return sorted((one for one in polished if one.error < _WORST_ERROR), key=_error)


class _Aligner:
    """Lays one query over thumbnails, under each guess at where its bars end."""

    def __init__(self, signatures: Signatures, luma: Luma) -> None:
        self._rows = signatures.rows
        self._guesses = picture_windows(luma)
        self.spectra = np.array([spectrum(luma, 2 * TERMS, guess) for guess in self._guesses])
        self._copies = THUMBNAIL.view(self.spectra)
        # Bars must not count, or every pillarboxed picture would be like every other.
        self._shown = inside(compose(invert(self._guesses[-1]), self._guesses), THUMBNAIL.size)

    def aligned(
        self, rows: NDArray[np.intp], guesses: NDArray[np.intp], windows: Windows
    ) -> list[Candidate]:
        """`windows` are the parts of the thumbnails to start from."""
        stored = self._rows[rows]
        sources, areas = thumbnails(stored["code"])
        fit = align(self._copies[guesses], sources, windows, THUMBNAIL, 3, self._shown[guesses])
        frames = compose(compose(areas, fit.windows), invert(self._guesses[guesses]))
        places = rows.tolist(), stored["video"].tolist(), stored["time"].tolist()
        return list(map(Candidate, *places, frames, fit.errors().tolist(), guesses.tolist()))

    def same_scene(self, leader: Candidate, rows: NDArray[np.intp]) -> list[Candidate]:
        """A fixed camera leaves more rows of one gist than can be aligned. One window fits all."""
        if not len(rows):
            return []
        window = compose(leader.window, self._guesses[leader.guess])
        copy, shown = self._copies[leader.guess], self._shown[leader.guess]
        errors: list[Floats] = []
        for first in range(0, len(rows), _BATCH):
            sources, areas = thumbnails(self._rows["code"][rows[first : first + _BATCH]])
            fit = align(copy, sources, compose(invert(areas), window), THUMBNAIL, 0, shown)
            errors.append(fit.errors())
        rows = rows[np.argsort(np.concatenate(errors))[:_KEPT]]
        guesses = np.full(len(rows), leader.guess)
        return self.aligned(rows, guesses, self._on_thumbnails(rows, window))

    def polished(self, found: list[Candidate]) -> list[Candidate]:
        """More steps, and a try the other way round, which gists miss in a symmetric scene."""
        rows, guesses = np.array([(one.row, one.guess) for one in found]).T
        frames = compose(np.array([one.window for one in found]), self._guesses[guesses])
        windows = self._on_thumbnails(rows, frames)
        both = [self.aligned(rows, guesses, way) for way in (windows, compose(MIRROR, windows))]
        return [min(pair, key=_error) for pair in zip(*both, strict=True)]

    def _on_thumbnails(self, rows: NDArray[np.intp], windows: Windows) -> Windows:
        return compose(invert(thumbnails(self._rows["code"][rows])[1]), windows)


def _error(candidate: Candidate) -> float:
    return candidate.error


def _ranks(groups: NDArray[np.integer]) -> NDArray[np.intp]:
    """For each item, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty(len(groups), np.intp)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def _like(listed: Shortlist, place: int, done: NDArray[np.intp]) -> NDArray[np.intp]:
    """The other rows that were listed for about the same reason as this one."""
    alike = np.abs(listed.windows - listed.windows[place]).max(axis=(1, 2)) < 0.07
    alike &= listed.guesses == listed.guesses[place]
    alike[done] = False
    rows: NDArray[np.intp] = listed.rows[alike][:_SCENE_ROWS]
    return rows
