"""The loop of a worker process: read a call, run it, write the outcome.

Messages are pickles on the standard streams, which only the parent holds.
"""

import gc
import os
import pickle
import queue
import sys
import threading
import time
from typing import Any

from shotseek.errors import ShotseekError, Unreadable

ALIVE, RETURNED, RAISED = range(3)
_BEAT_SECONDS = 0.5


def _listen(calls: "queue.SimpleQueue[bytes]") -> None:
    # On a thread of its own, so that a worker stuck in a decoder still dies with its parent.
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _start_quickly() -> None:
    # Numba makes a great many lasting objects, which the collector would go over again and again.
    gc.set_threshold(50_000)
    # Numba would import SciPy's linear algebra to see whether it is there. No kernel uses it.
    sys.modules["scipy.linalg.cython_blas"] = None  # type: ignore[assignment]


def serve() -> None:
    _start_quickly()
    replies = os.fdopen(os.dup(1), "wb")
    # What libraries print must not land among the replies.
    os.dup2(2, 1)
    last_beat = time.monotonic()

    def reply(kind: int, value: Any = None) -> None:
        replies.write(pickle.dumps((kind, value), pickle.HIGHEST_PROTOCOL))
        replies.flush()

    def tick() -> None:
        nonlocal last_beat
        if time.monotonic() - last_beat > _BEAT_SECONDS:
            last_beat = time.monotonic()
            reply(ALIVE)

    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    while True:
        try:
            function, arguments = pickle.loads(calls.get())
            reply(RETURNED, function(*arguments, tick=tick))
        except ShotseekError as error:
            reply(RAISED, error)
        except Exception as error:
            reply(RAISED, Unreadable(f"Decoding failed unexpectedly ({error!r})."))


if __name__ == "__main__":
    serve()
