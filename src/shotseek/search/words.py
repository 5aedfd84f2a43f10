"""Words as a query of the `meaning` channel."""

import numpy as np
from numpy.typing import NDArray

from shotseek.arrays import Floats, unit
from shotseek.describe.meaning import HUBNESS
from shotseek.encoder.siglip import Encoder, canonical
from shotseek.errors import UsageError
from shotseek.store.snapshot import Snapshot

WEAK_BELOW = 0.06
"""About nine in ten true descriptions have a higher cosine with their picture."""

# SigLIP learned from the captions of web pictures. A second wording steadies a terse query.
_WORDINGS = ("{}", "a video of {}")


def words_vector(encoder: Encoder, words: str) -> Floats:
    if not canonical(words):
        raise UsageError(f"{words!r} has no words to search for. Say what the shot shows.")
    return unit(encoder.texts([wording.format(words) for wording in _WORDINGS]).sum(axis=0))


def hubness(snapshot: Snapshot, rows: NDArray[np.intp] | slice) -> Floats:
    """To be taken from each row's cosine. Otherwise a few pictures come first for most words."""
    column = snapshot.column(HUBNESS)
    assert column is not None, "it is written with the meaning column"
    return np.asarray(column[rows])
