"""Scattered rows of a column, without the rest of it."""

import os
import sys
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from shotseek.store.columns import Array, Column
from shotseek.store.snapshot import Snapshot

_MAPPED_UP_TO_BYTES = 1 << 27


def gather(snapshot: Snapshot, name: str, rows: NDArray[np.intp]) -> Array:
    """A copy of `snapshot.column(name)[rows]`.

    Touching one row of a map can bring in the two megabytes round it, and keep them, so a few
    queries would make a large column resident. Its rows are read instead.
    """
    mapped, column = snapshot.column(name), snapshot.columns[name]
    assert mapped is not None
    if column.size > _MAPPED_UP_TO_BYTES and len(rows):
        # A refit may have deleted the file, which leaves only the map.
        with suppress(FileNotFoundError):
            return _read(column, rows)
    return mapped.take(rows, axis=0)


def _read(column: Column, rows: NDArray[np.intp]) -> Array:
    found = np.empty((len(rows), *column.shape), column.dtype)
    buffer, size = found.data.cast("B"), column.row_bytes
    starts = np.flatnonzero(np.diff(rows, prepend=-2) != 1)
    edges = [*(starts * size).tolist(), len(buffer)]
    reads = list(zip((rows[starts] * size).tolist(), edges, edges[1:], strict=False))
    with column.path.open("rb", buffering=0) as file:
        if sys.platform == "linux":
            # The disk then fetches them all at once, and not one after another.
            for offset, start, stop in reads:
                os.posix_fadvise(file.fileno(), offset, stop - start, os.POSIX_FADV_WILLNEED)
        for offset, start, stop in reads:
            file.seek(offset)
            file.readinto(buffer[start:stop])
    return found
