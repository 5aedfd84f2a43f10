"""Keeps every core busy with tasks, and hands their outcomes back to one thread."""

from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from shotseek.workers.pool import WorkerPool, core_count

_WAKE_SECONDS = 0.1


@dataclass(frozen=True)
class Task:
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    finish: Callable[[Future[Any]], None]
    decodes: bool
    """Whether it opens a source file, and so needs a process that can be killed."""


def while_idle(function: Callable[..., Any], count: int) -> Callable[[], Task | None]:
    """A last source for a schedule: calls in decoding processes, whose results go unread."""
    return partial(
        next, (Task(function, (), lambda _: None, decodes=True) for _ in range(count)), None
    )


class Runner(Protocol):
    width: int

    def submit(self, task: Task) -> Future[Any]: ...

    def close(self) -> None: ...


class LocalRunner:
    """One thread a core. A thread either waits on its decoding process or computes itself."""

    def __init__(self, workers: int | None) -> None:
        self.width = workers or core_count()
        self._threads = ThreadPoolExecutor(self.width)
        self._pool = WorkerPool()

    def submit(self, task: Task) -> Future[Any]:
        if task.decodes:
            return self._threads.submit(self._pool.call, task.function, *task.arguments)
        return self._threads.submit(task.function, *task.arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._pool.close()


class Schedule:
    """Draws tasks from its sources, the first source first, and only a few ahead of the cores."""

    def __init__(self, runner: Runner, sources: Sequence[Callable[[], Task | None]]) -> None:
        self._runner = runner
        self._sources = sources
        self._running: dict[Future[Any], Task] = {}

    def step(self) -> bool:
        """Start what fits and finish what is ready. False once nothing is left."""
        while len(self._running) < 2 * self._runner.width:
            task = next(filter(None, (source() for source in self._sources)), None)
            if task is None:
                break
            self._running[self._runner.submit(task)] = task
        if not self._running:
            return False
        for future in wait(self._running, _WAKE_SECONDS, FIRST_COMPLETED).done:
            self._running.pop(future).finish(future)
        return True
