"""Turning the tags' names into a read-out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from shotseek.errors import UsageError
from shotseek.learn.bags import Floats
from shotseek.learn.tagger.readouts import Names
from shotseek.learn.tagger.views import View

# About the deviation of a learned score, so that the two can be added.
DEVIATION = 0.25


def fit_names(
    names: ArrayLike | None, tags: int, sample: Floats, channels: Sequence[tuple[int, int]]
) -> tuple[Names, ...]:
    """A read-out for each channel in which the names have a direction."""
    if names is None:
        return ()
    vectors = np.asarray(names, np.float32)
    if vectors.shape != (tags, sample.shape[1]) or not np.isfinite(vectors).all():
        raise UsageError(
            f"names has shape {vectors.shape}. Give {tags} finite vectors of {sample.shape[1]} "
            "features, with zeros for a tag that has no name."
        )
    readouts = []
    for start, stop in channels:
        directions = vectors[:, start:stop].T
        if directions.any():
            view = View.fit(sample, start, stop, "given")
            deviations = (view(sample) @ directions).std(axis=0)
            readouts.append(Names(view, directions * DEVIATION / (deviations + 1e-9)))
    return tuple(readouts)
