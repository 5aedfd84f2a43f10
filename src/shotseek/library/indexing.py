"""The part of `Library` that changes what it holds, and reports on it."""

import os
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from shotseek.errors import ShotseekError, UsageError
from shotseek.library.base import AnyPath, Base, listed
from shotseek.store.roots import Root, remember, remembered
from shotseek.values.reports import CHANNELS, IndexReport, Progress, Summary
from shotseek.values.videos import Shot, VideoStatus


class Indexing(Base):
    def index(
        self,
        paths: AnyPath | Iterable[AnyPath] = (),
        *more: AnyPath,
        photos: bool = False,
        channels: str | Iterable[str] | None = None,
        neighbours: bool = False,
        workers: int | None = None,
        cluster: str | None = None,
        progress: Callable[[Progress], None] | None = None,
        stop: threading.Event | None = None,
    ) -> IndexReport:
        """Add files and folders, or with no path go over those added before.

        Only what is new is done. A file that cannot be indexed is listed in the report's
        `problems`. Setting `stop` ends the run early, and the next one carries on.
        """
        from shotseek.indexing.job import IndexJob
        from shotseek.indexing.runner import LocalRunner, Runner

        chosen = _channels(channels)
        if workers is not None and workers < 1:
            raise UsageError(
                f"workers is {workers}. Give 1 or more, or leave it out for all cores."
            )
        roots = [Root(path, photos, neighbours) for path in listed(paths, *more)]
        present = [root for root in roots if os.path.exists(root.path)]
        if roots and not present:
            raise ShotseekError(
                f"{roots[0].path} does not exist. Check the spelling, and that its drive is there."
            )

        def open_runner() -> Runner:
            if cluster is None:
                return LocalRunner(workers)
            from shotseek.indexing.cluster import ClusterRunner

            return ClusterRunner(cluster, [root.path for root in present], self._model)

        away: list[Path] = []
        with self._store.writer() as writer:
            if roots:
                remember(self._store, writer, present)
            else:
                known = remembered(writer.db)
                roots = present = [root for root in known if root.path.exists()]
                away = [root.path for root in known if root not in present]
            job = IndexJob(self._store, writer, chosen, self._encoder, progress, stop)
            report = job.run(roots, open_runner)
        notes = (f"{path} is not there now. What was indexed of it is kept." for path in away)
        return replace(report, warnings=(*report.warnings, *notes))

    def shots(
        self, paths: AnyPath | Iterable[AnyPath], *more: AnyPath, workers: int | None = None
    ) -> list[Shot]:
        """The same as `shotseek.shots`. The videos need not be in the library."""
        from shotseek.library.shots import shots

        return shots(paths, *more, workers=workers)

    def folders(self) -> list[Path]:
        """The folders and files that were given to `index`."""
        with self._store.snapshot() as snapshot:
            return [root.path for root in remembered(snapshot.db)]

    def status(self) -> Summary:
        from shotseek.indexing.status import summary

        with self._store.snapshot() as snapshot:
            return summary(snapshot, self.folder)

    def videos(self) -> list[VideoStatus]:
        from shotseek.indexing.status import statuses

        with self._store.snapshot() as snapshot:
            return statuses(snapshot)

    def check(self) -> list[str]:
        """Read the whole library and describe any damage. The next `index` repairs what it can."""
        from shotseek.store.check import check

        return [fault.message for fault in check(self._store)]

    def forget(self, paths: AnyPath | Iterable[AnyPath], *more: AnyPath) -> int:
        """Take files and folders out until they are named again. Returns how many videos left."""
        from shotseek.indexing.forget import forget

        return forget(self._store, listed(paths, *more))


def _channels(channels: str | Iterable[str] | None) -> set[str]:
    if channels is None:
        return set(CHANNELS)
    names = channels.replace(",", " ").split() if isinstance(channels, str) else channels
    chosen = {name.lower().replace("colour", "color") for name in names}
    if not chosen or not chosen <= set(CHANNELS):
        unknown = ", ".join(sorted(chosen - set(CHANNELS))) or "nothing"
        raise UsageError(f"No channel is called {unknown}. Choose from {', '.join(CHANNELS)}.")
    return chosen
