"""A snapshot's channels as unit vectors."""

import threading
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shotseek.arrays import Floats, Mask, Rows, unit
from shotseek.store.columns import Array
from shotseek.store.gather import gather
from shotseek.store.snapshot import Snapshot
from shotseek.values.pictures import Role

_COPIED_UP_TO = 65_536
_CHUNK = 2048
_SAMPLE = 64


class UnitCopies:
    """Small half-precision columns at unit length in single precision, extended as they grow.

    Converting them takes several times as long as the product that a query needs.
    """

    def __init__(self) -> None:
        self._held: dict[str, tuple[Path, Floats, int]] = {}
        self._lock = threading.Lock()

    def of(self, channel: str, file: Path, column: Array) -> Floats:
        with self._lock:
            source, copy, filled = self._held.get(channel, (None, None, 0))
            if copy is None or source != file:
                # Pages that are never written take no memory.
                copy, filled = np.empty((_COPIED_UP_TO, column.shape[1]), np.float32), 0
            if filled < len(column):
                copy[filled : len(column)] = unit(column[filled:])
                self._held[channel] = (file, copy, len(column))
            return copy[: len(column)]


@dataclass(frozen=True)
class View:
    """Rows lie within the channel's column."""

    snapshot: Snapshot
    copies: UnitCopies

    def column(self, name: str) -> Array:
        column = self.snapshot.column(name)
        if column is None:
            raise KeyError(name)
        return column

    def vectors(self, channel: str, rows: Rows) -> Floats:
        stored: Floats = gather(self.snapshot, channel, rows)
        return stored if channel == "meaning" else unit(stored)

    def products(self, channel: str, rows: Rows, query: Floats) -> Floats:
        """Each row's unit vector times `query`: the cosine, for a query of length one."""
        column = self.column(channel)
        if len(column) <= _COPIED_UP_TO and 4 * len(rows) > len(column):
            if channel != "meaning":
                column = self.copies.of(channel, self.snapshot.columns[channel].path, column)
            # Unlike `@`, this wakes no BLAS threads, which stall when indexing holds the cores.
            return np.asarray(np.vecdot(column, query)[rows], np.float32)
        products = np.empty(len(rows), np.float32)
        for first in range(0, len(rows), _CHUNK):
            chunk = slice(first, first + _CHUNK)
            products[chunk] = np.vecdot(self.vectors(channel, rows[chunk]), query)
        return products

    def within(self, column: str, rows: Rows) -> Rows:
        """The first of some ascending `rows`, as far as the column has been described."""
        return rows[: np.searchsorted(rows, self.snapshot.covered(column))]

    def coded(self, channel: str) -> int:
        """How many rows have compact codes of the channel as it now is."""
        is_current = (
            self.snapshot.recipe(f"{channel}.codes") == self.snapshot.columns[channel].path.name
        )
        return self.snapshot.covered(f"{channel}.codes") if is_current else 0

    def searchable(self, *, blank: bool) -> Mask:
        """Shared between queries, so not to be changed."""

        def find() -> Mask:
            # Neighbouring frames are already counted in their keyframe's terms.
            rows: Mask = self.snapshot.live & (self.snapshot.pictures["role"] != Role.NEIGHBOUR)
            flags = self.snapshot.column("blank")
            if flags is not None and not blank:
                rows[: len(flags)] &= flags == 0
            return rows

        return self.snapshot.derived(("searchable", blank), find)

    def any_blank(self, rows: Rows) -> bool:
        known = self.within("blank", rows)
        return bool(len(known) and self.column("blank")[known].any())

    def sample(self, column: str) -> Rows:
        """Rows from all over the library, to tell what score is typical."""
        count = self.snapshot.covered(column)
        return np.linspace(0, count - 1, min(count, _SAMPLE)).astype(np.intp)
