"""Worker processes that start once, and are killed when they fall silent."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar, cast

from shotseek.errors import Unreadable
from shotseek.workers.child import ALIVE, RAISED

Result = TypeVar("Result")

PATIENCE_SECONDS = 60
_WATCH_SECONDS = 0.25
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class _Worker:
    def __init__(self) -> None:
        # Not multiprocessing, which would import the caller's __main__ and run it again.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "shotseek.workers.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,
        )
        self._calls = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self.silence = 0.0

    def ask(self, call: bytes) -> tuple[int, Any]:
        pickle.dump(call, self._calls)
        self._calls.flush()
        while (reply := pickle.load(self._replies))[0] == ALIVE:
            self.silence = 0.0
        return cast(tuple[int, Any], reply)

    def kill(self) -> None:
        self._process.kill()

    def bury(self) -> None:
        self.kill()
        # A process stuck on a failing disk cannot die until its read returns.
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self._replies.close()
        with suppress(OSError):
            self._calls.close()


class WorkerPool:
    """Holds one process for each thread that is calling at the same time."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """Run `function(*arguments, tick=...)` in a worker. It calls `tick()` as it gets on.

        A crash or a long silence raises Unreadable.
        """
        call = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        with self._lock:
            if self._closed.is_set():
                raise Unreadable("Indexing was stopped.")
            worker = self._idle.pop() if self._idle else _Worker()
            worker.silence = 0.0
            self._busy.add(worker)
        try:
            kind, value = worker.ask(call)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            worker.bury()
            with self._lock:
                self._busy.discard(worker)
            if worker.silence > PATIENCE_SECONDS:
                raise Unreadable(f"The decoder hung for {PATIENCE_SECONDS} s.") from None
            raise Unreadable("The decoder crashed.") from None
        with self._lock:
            self._busy.discard(worker)
            self._idle.append(worker)
        if kind == RAISED:
            raise value
        return cast(Result, value)

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            workers = [*self._idle, *self._busy]
            self._idle.clear()
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.bury()

    def _watch(self) -> None:
        # Counting rounds rather than reading a clock, so that a sleeping laptop is no hang.
        while not self._closed.wait(_WATCH_SECONDS):
            with self._lock:
                for worker in self._busy:
                    worker.silence += _WATCH_SECONDS
                    if worker.silence > PATIENCE_SECONDS:
                        worker.kill()
