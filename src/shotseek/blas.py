"""Keeping BLAS from starting threads of its own.

They spin between products. That gains nothing on small matrices, and stalls them many times over
once anything else wants a core.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_lock = threading.Lock()
_limits = ExitStack()
_holders = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last of its holders is done."""
    from threadpoolctl import threadpool_limits

    global _holders
    with _lock:
        if not _holders:
            _limits.enter_context(threadpool_limits(1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limits.close()
