"""Gives back the space of forgotten videos."""

from collections.abc import Iterator

import numpy as np

from shotseek.store.columns import PICTURES, SIGNATURES, Array, Column
from shotseek.store.writer import Writer

_DUE_AT_SHARE = 0.2
_CHUNK_BYTES = 1 << 25


def compact_if_due(writer: Writer) -> None:
    """Rewrite the arrays without their dead rows, once those are a fair share of all."""
    dead = writer.db.execute("SELECT video, pictures FROM dead").fetchall()
    if not dead:
        return
    if sum(pictures for _, pictures in dead) >= _DUE_AT_SHARE * writer.rows(PICTURES):
        keys = [key for key, _ in dead]
        with writer.transaction():
            before = dict(writer.columns)
            for name, column in before.items():
                owners = before[SIGNATURES if name == SIGNATURES else PICTURES]
                writer.replace(column.recipe, _live_chunks(column, owners, keys))
            writer.db.execute("DELETE FROM dead")
    # `execute` would free only the first page: the pragma works a page a step.
    writer.db.executescript("PRAGMA incremental_vacuum")


def _live_chunks(column: Column, owners: Column, dead: list[int]) -> Iterator[dict[str, Array]]:
    step = max(_CHUNK_BYTES // column.row_bytes, 1)
    for first in range(0, column.rows or 1, step):
        # Mapped afresh each time, so that pages already copied leave memory.
        rows = column.mapped()[first : first + step]
        videos = owners.mapped()["video"][first : first + len(rows)]
        yield {column.name: rows[np.isin(videos, dead, invert=True)]}
