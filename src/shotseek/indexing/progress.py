"""Counts the work of one run, and estimates what is left."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from shotseek.values.reports import Progress, Stage

_REPORT_SECONDS = 0.2
_SETTLE_SECONDS = 2.0


@dataclass
class Tally:
    listener: Callable[[Progress], None] | None
    files_total: int = 0
    files_done: int = 0
    bytes_total: float = 0
    bytes_done: float = 0
    seconds: float = 0
    moments: int = 0
    added: int = 0
    recognised: int = 0
    _began: dict[Stage, float] = field(default_factory=dict)
    _reported: tuple[Stage | None, float] = (None, 0)

    def scanned(self, size: float, seconds: float, moments: int, *, last: bool) -> None:
        self.bytes_done += size
        self.seconds += seconds
        self.moments += moments
        self.files_done += last
        self.added += last

    def recognise(self, size: float) -> None:
        self.recognised += 1
        self.drop(size)

    def drop(self, size: float) -> None:
        """A file needs no more work. Its bytes cost nothing, so they leave the estimate."""
        self.bytes_total -= size
        self.files_done += 1

    @property
    def share_scanned(self) -> float:
        return min(self.bytes_done / self.bytes_total, 1) if self.bytes_total >= 1 else 1

    def report(self, stage: Stage, fraction: float = 0) -> None:
        now = time.monotonic()
        if stage == "fitting" and self._reported[0] != stage:
            self._began[stage] = now
        spent = now - self._began.setdefault(stage, now)
        too_soon = self._reported[0] == stage and now - self._reported[1] < _REPORT_SECONDS
        if self.listener is None or (too_soon and fraction < 1):
            return
        self._reported = (stage, now)
        left = spent * (1 - fraction) / fraction if fraction and spent > _SETTLE_SECONDS else None
        speed = self.seconds / spent if stage == "indexing" and spent else 0
        counts = (self.files_done, self.files_total, self.seconds, self.moments)
        self.listener(Progress(stage, *counts, fraction, left, speed))
