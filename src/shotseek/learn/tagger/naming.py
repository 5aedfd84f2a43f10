"""Turning the tags' names into a read-out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from shotseek.arrays import Mask
from shotseek.errors import UsageError
from shotseek.learn.bags import Bags, Floats
from shotseek.learn.tagger.model import CHUNK_ROWS
from shotseek.learn.tagger.readouts import Names
from shotseek.learn.tagger.views import View, sample_of

# About the deviation of a learned score, so that the two can be added.
DEVIATION = 0.25
# Of the ROC area, less its standard error. A meaningless name scores 0.5, give or take 0.15.
LEAST_AREA = 0.7


def fit_names(
    names: ArrayLike | None, bags: Bags, labels: Floats, channels: Sequence[tuple[int, int]]
) -> tuple[Names, ...]:
    """A read-out for each channel in which some name finds its tag's bags."""
    if names is None:
        return ()
    vectors, sample = np.asarray(names, np.float32), sample_of(bags)
    if vectors.shape != (labels.shape[1], sample.shape[1]) or not np.isfinite(vectors).all():
        raise UsageError(
            f"names has shape {vectors.shape}. Give {labels.shape[1]} finite vectors of "
            f"{sample.shape[1]} features, with zeros for a tag that has no name."
        )
    readouts = []
    for start, stop in channels:
        view, directions = View.fit(sample, start, stop, "given"), vectors[:, start:stop].T
        if not directions.any():
            continue
        directions = directions * DEVIATION / ((view(sample) @ directions).std(axis=0) + 1e-9)
        peaks = [chunk.max(view(chunk.instances) @ directions) for chunk in bags.chunks(CHUNK_ROWS)]
        if (meaningful := _meaningful(np.concatenate(peaks), labels)).any():
            readouts.append(Names(view, directions * meaningful))
    return tuple(readouts)


def _meaningful(scores: Floats, labels: Floats) -> Mask:
    """One name may be lucky, so each is judged half by its own record and half by that of all."""
    known = ~np.isnan(labels)
    ranks = rankdata(np.where(known, scores, np.inf), axis=0)
    yes, no = (labels == 1).sum(axis=0), (labels == 0).sum(axis=0)
    wins = (ranks * (labels == 1)).sum(axis=0) - yes * (yes + 1) / 2
    areas = (wins + 0.5) / (yes * no + 1)
    errors = np.sqrt((yes + no + 1) / (12 * yes * no + 12))
    shared = areas.mean() - errors.mean() / np.sqrt(len(areas))
    meaningful: Mask = (areas - errors + shared) / 2 > LEAST_AREA
    return meaningful
