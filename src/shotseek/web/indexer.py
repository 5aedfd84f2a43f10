"""Runs indexing behind the page."""

import logging
import os
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from shotseek.errors import ShotseekError
from shotseek.library import Library
from shotseek.values.reports import Progress

_NICENESS = 5


@dataclass(frozen=True)
class Activity:
    state: Literal["idle", "running", "paused", "failed"] = "idle"
    progress: Progress | None = None
    problem: str | None = None
    """Why indexing failed, or what the last run warned of."""


def existing(path: str | Path) -> Path:
    """The absolute path. A background run could only complain of a wrong one later."""
    full = os.path.abspath(os.path.expanduser(path))
    if not os.path.exists(full):
        raise ShotseekError(f"{full} does not exist. Check the spelling, and its drive.")
    return Path(full)


class Indexer:
    def __init__(self, library: Library) -> None:
        self.activity = Activity()
        self._library = library
        self._orders = threading.RLock()
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._named: list[tuple[Sequence[Path], bool]] = []

    def add(self, paths: Sequence[Path], *, photos: bool = False) -> None:
        """Index these first, then whatever else the library has left to do."""
        with self._orders:
            self.pause()
            self._named.append((paths, photos))
            self.resume()

    def resume(self) -> None:
        with self._orders:
            if self.activity.state == "running":
                return
            self._stop.clear()
            self.activity = Activity("running")
            self._thread = threading.Thread(target=self._run, name="indexing", daemon=True)
            self._thread.start()

    def pause(self) -> None:
        """Returns once the library is free."""
        with self._orders:
            self._stop.set()
            if self._thread:
                self._thread.join()

    def forget(self, path: Path) -> None:
        with self._orders:
            was_running = self.activity.state == "running"
            self.pause()
            try:
                self._library.forget(path)
            finally:
                if was_running:
                    self.resume()

    def _run(self) -> None:
        if sys.platform == "linux":
            # Searches and playback go first. Elsewhere this would slow the whole process.
            os.nice(_NICENESS)
        try:
            self.activity = self._index_everything()
        except (ShotseekError, OSError) as error:
            self.activity = Activity("failed", problem=str(error))
        except Exception as error:
            # Left alone, the thread would end in silence and the page would wait for ever.
            logging.exception("Indexing failed")
            self.activity = Activity("failed", problem=f"Indexing failed: {error!r}. Try again.")

    def _index_everything(self) -> Activity:
        warnings: dict[str, None] = {}
        # A path stays listed until a run has taken it, since the library may be busy.
        self._named = [named for named in self._named if any(path.exists() for path in named[0])]
        for paths, photos in [*reversed(self._named), ((), False)]:
            report = self._library.index(paths, photos=photos, progress=self._note, stop=self._stop)
            self._named = self._named[:-1]
            warnings |= dict.fromkeys(report.warnings)
            if report.stopped:
                return replace(self.activity, state="paused")
        return Activity(problem="\n".join(warnings) or None)

    def _note(self, progress: Progress) -> None:
        self.activity = Activity("running", progress)
