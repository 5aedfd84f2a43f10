"""Tracing a still or an edit to its sources."""

from collections.abc import Callable
from pathlib import Path

from shotseek.blas import one_blas_thread
from shotseek.library.base import AnyPath, Base
from shotseek.values.traces import Match


class Tracing(Base):
    def trace(self, file: AnyPath, progress: Callable[[float], None] | None = None) -> list[Match]:
        """Where a picture or a video came from. The list is empty if the library lacks it.

        A still has a match for each video that holds it, best first. A clip has one for each
        piece, in query order. `progress` hears the share of a clip that is done.
        """
        from shotseek.trace.query import trace

        with self._store.snapshot() as snapshot, one_blas_thread():
            return trace(snapshot, Path(file).expanduser(), progress or (lambda _: None))
