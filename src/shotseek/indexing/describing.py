"""Brings each channel's columns level with the stored pictures."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

import numpy as np

from shotseek.errors import ShotseekError
from shotseek.indexing.regions import fold_neighbours
from shotseek.indexing.runner import Runner, Schedule, Task
from shotseek.media.stills import unpack
from shotseek.store.columns import PICTURES, Array
from shotseek.store.writer import Writer
from shotseek.values.pictures import RGB

_BATCH = 4
_BLACK = np.zeros((32, 32, 3), np.uint8)


class Describer(Protocol):
    @property
    def recipe(self) -> str: ...

    def __call__(self, pictures: Sequence[RGB]) -> dict[str, Array]: ...


def on_pictures(functions: Sequence[Callable[[list[RGB]], Any]], stored: list[bytes]) -> list[Any]:
    """Each function's result. Forgotten rows have no bytes, and are seen as black."""
    try:
        pictures = [unpack(data) if data else _BLACK for data in stored]
    except (ShotseekError, OSError) as error:
        raise ShotseekError(
            "A stored picture is damaged. Run `shotseek status --check`, then index again."
        ) from error
    return [function(pictures) for function in functions]


def _task(
    writer: Writer,
    functions: Sequence[Callable[[list[RGB]], Any]],
    rows: Iterable[int],
    outcome: Future[list[Any]],
) -> Task:
    with writer.snapshot() as snapshot:
        stored = [snapshot.picture(row) if snapshot.is_live(row) else b"" for row in rows]
    return Task(
        on_pictures,
        (tuple(functions), stored),
        lambda done: outcome.set_result(done.result()),
        decodes=False,
    )


@dataclass
class _Cursor:
    column: str
    describer: Describer
    row: int


@dataclass(frozen=True)
class _Batch:
    describers: list[Describer]
    pictures: Array
    """The rows of whole moments."""
    outcome: Future[list[Any]]


class Describing:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._cursors: list[_Cursor] = []
        self._under_way: deque[_Batch] = deque()

    def add(self, column: str, describer: Describer) -> None:
        self._cursors.append(_Cursor(column, describer, self._writer.rows(column)))

    @property
    def described(self) -> int:
        """Rows that every channel covers."""
        rows = self._writer.rows
        return min((rows(cursor.column) for cursor in self._cursors), default=rows(PICTURES))

    def next_task(self) -> Task | None:
        """The channels that lag most share one unpacking of the next few moments."""
        total = self._writer.rows(PICTURES)
        first = min((cursor.row for cursor in self._cursors), default=total)
        if first >= total:
            return None
        ahead = [cursor.row for cursor in self._cursors if cursor.row > first]
        with self._writer.snapshot() as snapshot:
            pictures = snapshot.pictures
        end = min(first + _BATCH, total, *ahead)
        while end < total and pictures["rank"][end]:
            end += 1
        lagging = [cursor for cursor in self._cursors if cursor.row == first]
        for cursor in lagging:
            cursor.row = end
        describers = [cursor.describer for cursor in lagging]
        outcome: Future[list[Any]] = Future()
        self._under_way.append(_Batch(describers, pictures[first:end].copy(), outcome))
        return _task(self._writer, describers, range(first, end), outcome)

    def commit(self) -> None:
        """Append the finished batches that have no unfinished one before them."""
        if not self._under_way or not self._under_way[0].outcome.done():
            return
        with self._writer.transaction():
            while self._under_way and self._under_way[0].outcome.done():
                batch = self._under_way.popleft()
                for describer, arrays in zip(batch.describers, batch.outcome.result(), strict=True):
                    self._writer.append(describer.recipe, fold_neighbours(arrays, batch.pictures))


def spread(
    writer: Writer,
    runner: Runner,
    watch: Callable[[float], None],
    function: Callable[[list[RGB]], Any],
    rows: Sequence[int] | Array,
) -> Iterator[Any]:
    """`function` of each batch of these rows' pictures, in order, computed on every core."""
    left = iter(rows)
    outcomes: deque[Future[list[Any]]] = deque()

    def next_task() -> Task | None:
        if batch := [int(row) for row in islice(left, 2 * _BATCH)]:
            outcomes.append(Future())
            return _task(writer, [function], batch, outcomes[-1])
        return None

    schedule = Schedule(runner, [next_task])
    done = 0
    while schedule.step():
        while outcomes and outcomes[0].done():
            done += 2 * _BATCH
            yield outcomes.popleft().result()[0]
        watch(min(done / len(rows), 1))
