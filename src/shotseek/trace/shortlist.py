"""The one pass over every signature: which frames could a picture be a crop or mirror image of?"""

from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats
from shotseek.vision.signature import MIRRORED_TERMS, gists, stored_gists
from shotseek.vision.spectrum import MIRROR, Windows, compose, invert

_LENGTH = 20_000
_BLOCK = 4096
_LEAST_LIKENESS = 0.5
_MOST_PROBES = 48
_SAME_GIST = 0.975

# Along one side: ten crops, of up to a fifth, no two more than a few hundredths apart.
_SIDES = [(0.06 * step, 1 - 0.06 * cuts) for cuts in range(4) for step in range(cuts + 1)]
CROPS: Windows = np.array(list(product(_SIDES, repeat=2)), np.float32)


@dataclass(frozen=True)
class Signatures:
    rows: NDArray[Any]
    """With the fields video, time and code. Usually mapped from disk."""
    forgotten: list[int]
    """Videos whose rows are still there."""


@dataclass(frozen=True)
class Shortlist:
    """Best first."""

    rows: NDArray[np.intp]
    guesses: NDArray[np.intp]
    """Which of the query's spectra is most like each row."""
    windows: Windows
    """Roughly the part of the row's thumbnail that it shows."""


def shortlist(signatures: Signatures, spectra: Floats) -> Shortlist:
    """The rows whose gists are like that of any of the spectra, were it a crop or mirrored."""
    probes = np.concatenate([gists(guess, invert(CROPS)) for guess in spectra])
    rows = _scan(signatures, _spread(probes))
    both_ways = np.concatenate([probes, np.where(MIRRORED_TERMS, -probes, probes)])
    best, likeness = np.empty(len(rows), np.intp), np.empty(len(rows), np.float32)
    for first in range(0, len(rows), _BLOCK):
        block = slice(first, first + _BLOCK)
        products = stored_gists(signatures.rows["code"][rows[block]]) @ both_ways.T
        best[block], likeness[block] = products.argmax(axis=1), products.max(axis=1)
    order = np.argsort(-likeness, kind="stable")
    mirrored, guesses, crops = np.unravel_index(best[order], (2, len(spectra), len(CROPS)))
    windows = np.where(mirrored[:, None, None], compose(MIRROR, CROPS[crops]), CROPS[crops])
    return Shortlist(rows[order], guesses, windows)


def _spread(probes: Floats) -> Floats:
    """A few probes that stand for all, each as far as can be from those before it."""
    chosen: list[int] = []
    nearest = np.where(probes.any(axis=1), -1.0, 1.0)
    while nearest.min() < _SAME_GIST and len(chosen) < _MOST_PROBES:
        chosen.append(int(nearest.argmin()))
        nearest = np.maximum(nearest, probes @ probes[chosen[-1]])
    return probes[chosen]


def _scan(signatures: Signatures, probes: Floats) -> NDArray[np.intp]:
    if not len(probes):
        return np.empty(0, np.intp)
    # Mirroring only turns the sign of some terms, so one product serves both ways round.
    even, odd = probes * ~MIRRORED_TERMS / 127, probes * MIRRORED_TERMS / 127
    codes, videos = np.asarray(signatures.rows["code"]), np.asarray(signatures.rows["video"])
    rows, scores = [np.empty(0, np.intp)], [np.empty(0, np.float32)]
    bar, held = _LEAST_LIKENESS, 0
    for first in range(0, len(codes), _BLOCK):
        block = stored_gists(codes[first : first + _BLOCK]).T
        products = odd @ block
        np.abs(products, out=products)
        products += even @ block
        likeness = products.max(axis=0)
        passed = np.flatnonzero(likeness > bar)
        passed = passed[np.isin(videos[first + passed], signatures.forgotten, invert=True)]
        rows.append(first + passed)
        scores.append(likeness[passed])
        held += len(passed)
        if held > 2 * _LENGTH:
            rows, scores = _best(rows, scores)
            bar, held = scores[0].min(), _LENGTH
    return np.sort(_best(rows, scores)[0][0])


def _best(
    rows: list[NDArray[np.intp]], scores: list[Floats]
) -> tuple[list[NDArray[np.intp]], list[Floats]]:
    joined = np.concatenate(scores)
    kept = np.argsort(-joined)[:_LENGTH]
    return [np.concatenate(rows)[kept]], [joined[kept]]
