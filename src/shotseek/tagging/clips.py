"""A library's videos as bags: each keyframe is an instance, and so is each crop of what moved."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np

from shotseek.arrays import Mask, unit
from shotseek.blas import one_blas_thread
from shotseek.learn.bags import Bags, Indices
from shotseek.store.snapshot import Snapshot
from shotseek.store.tag_models import video_ids
from shotseek.values.pictures import Role
from shotseek.workers.pool import core_count

MEANING = "meaning"
CHANNELS = (MEANING, "layout", "color", "texture")
# Their columns hold projections into a space that is refitted, and only the direction counts.
LATENT = ("color", "texture")
_CHUNK_ROWS = 8192
_MOST_THREADS = 8

Value = TypeVar("Value")


class Clips:
    """Every video that has a picture. A clip's number is its position in `keys` and `ids`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.pictures = snapshot.pictures
        rows = np.flatnonzero(snapshot.live & (self.pictures["role"] != Role.NEIGHBOUR))
        owners = self.pictures["video"][rows]
        self.keys, sizes = np.unique(owners, return_counts=True)
        self._rows = rows[np.argsort(owners, kind="stable")]
        self._bags = Bags.of_sizes(np.empty(0), sizes)
        self.last_rows = self._rows[self._bags.offsets[1:] - 1]
        ids = video_ids(snapshot)
        self.ids = [ids[key] for key in self.keys.tolist()]
        self.numbers = {video: number for number, video in enumerate(self.ids)}
        columns = {name: snapshot.column(name) for name in CHANNELS}
        self.columns = {name: array for name, array in columns.items() if array is not None}
        self.recipes = {name: _recipe(snapshot, name) for name in self.columns}
        """Vectors can be compared only while their channel's entry stays the same."""

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        return snapshot.derived("clips", lambda: cls(snapshot))

    def __len__(self) -> int:
        return len(self.ids)

    def with_keys(self, keys: Sequence[int]) -> Indices:
        return np.flatnonzero(np.isin(self.keys, keys))

    def described(self, channels: Sequence[str]) -> Mask:
        """Describing runs behind scanning, and a channel may be missing altogether."""
        covered = min((len(self.columns.get(name, ())) for name in channels), default=0)
        return self.last_rows < covered

    def rows(self, numbers: Indices) -> tuple[Indices, Indices]:
        """The picture rows of these clips, clip after clip, and how many each has."""
        return self._rows[self._bags.rows(numbers)], self._bags.sizes[numbers]

    def in_runs(
        self, numbers: Indices, work: Callable[[Indices], Value]
    ) -> Iterator[tuple[Indices, Value]]:
        """Runs of clips whose vectors take little memory, in order, each with `work(run)`."""
        batch = np.cumsum(self._bags.sizes[numbers]) // _CHUNK_ROWS
        runs = list(filter(len, np.split(numbers, np.flatnonzero(np.diff(batch)) + 1)))
        if len(runs) < 2:
            yield from zip(runs, map(work, runs), strict=True)
            return
        # Half of scoring is not matrix products, so a thread for each run beats a threaded BLAS.
        pool = ThreadPoolExecutor(min(core_count(), _MOST_THREADS))
        try:
            with one_blas_thread():
                yield from zip(runs, pool.map(work, runs), strict=True)
        finally:
            pool.shutdown(cancel_futures=True)

    def spans(self, channels: Sequence[str]) -> list[tuple[int, int]]:
        """The columns that each channel takes in an instance."""
        edges = np.cumsum([0] + [self.columns[name].shape[1] for name in channels]).tolist()
        return list(pairwise(edges))

    def bags(self, rows: Indices, sizes: Indices, channels: Sequence[str]) -> Bags:
        spans = self.spans(channels)
        instances = np.empty((len(rows), spans[-1][1]), np.float32)
        for name, (start, stop) in zip(channels, spans, strict=True):
            for first in range(0, len(rows), _CHUNK_ROWS):
                chunk = slice(first, first + _CHUNK_ROWS)
                stored = self.columns[name][rows[chunk]]
                instances[chunk, start:stop] = unit(stored) if name in LATENT else stored
        return Bags.of_sizes(instances, sizes)


def _recipe(snapshot: Snapshot, channel: str) -> str:
    checksum = 0
    space = snapshot.space(f"{channel}.space") if channel in LATENT else None
    for _, array in sorted((space or {}).items()):
        checksum = zlib.crc32(array.tobytes(), checksum)
    return f"{snapshot.recipe(channel)} {checksum}"
