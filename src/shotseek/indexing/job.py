"""One run of `index`: survey, scan, describe, fit."""

from __future__ import annotations

import threading
from collections.abc import Callable, Collection, Sequence
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING

from shotseek.blas import one_blas_thread
from shotseek.describe.blank import Blank
from shotseek.describe.layout import Layout
from shotseek.errors import ModelMissing
from shotseek.indexing import codes, regions
from shotseek.indexing.describing import Describer, Describing, spread
from shotseek.indexing.progress import Tally
from shotseek.indexing.repair import repair
from shotseek.indexing.runner import Runner, Schedule, while_idle
from shotseek.indexing.status import problems_under
from shotseek.indexing.survey import Survey, Wanted, survey
from shotseek.store.columns import PICTURES
from shotseek.store.compact import compact_if_due
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.roots import Root, excluded
from shotseek.store.writer import Writer
from shotseek.values.reports import IndexReport, Progress, Stage

if TYPE_CHECKING:
    from shotseek.encoder.siglip import Encoder

_FILES_A_ROUND = 2000
"""Spaces are fitted between rounds, so that a night's run is searchable in full as it goes."""


class _Stopped(Exception):
    """The caller asked for the run to end early."""


class IndexJob:
    def __init__(
        self,
        store: Store,
        writer: Writer,
        channels: Collection[str],
        load_encoder: Callable[[Callable[[str], None]], Encoder],
        progress: Callable[[Progress], None] | None,
        stop: threading.Event | None,
    ) -> None:
        self._store = store
        self._writer = writer
        self._channels = channels
        self._has_regions = "color" in channels or "texture" in channels
        self._load_encoder = load_encoder
        self._stop = stop or threading.Event()
        self._tally = Tally(progress)
        self._warnings: list[str] = []

    def run(self, roots: Sequence[Root], open_runner: Callable[[], Runner]) -> IndexReport:
        found = Survey()
        with suppress(_Stopped):
            self._watch("looking")
            self._warnings += repair(self._store, self._writer)
            files = FileRecords(self._writer)
            found = survey(roots, files, excluded(self._store), self._count_files)
            self._tally.files_total = len(found.wanted)
            self._tally.bytes_total = sum(file.size for file in found.wanted)
            if found.wanted or self._writer.rows(PICTURES):
                # Each core has a task of its own, so BLAS threads would only fight over them.
                with closing(open_runner()) as runner, one_blas_thread():
                    self._work(runner, found.wanted)
        with self._store.snapshot() as snapshot:
            problems = problems_under(snapshot, [root.path for root in roots])
        tally = self._tally
        return IndexReport(
            added=tally.added,
            recognised=tally.recognised,
            unchanged=found.unchanged,
            moments=tally.moments,
            seconds=tally.seconds,
            problems=(*found.unreachable, *problems),
            warnings=tuple(self._warnings),
            stopped=self._stop.is_set(),
        )

    def _work(self, runner: Runner, files: list[Wanted]) -> None:
        fixed = self._fixed_describers()
        described_before = None
        for first in range(0, len(files) or 1, _FILES_A_ROUND):
            describing = Describing(self._writer)
            for column, describer in (fixed | self._fitted_describers()).items():
                describing.add(column, describer)
            if described_before is None:
                described_before = describing.described
            watch = partial(self._watch_indexing, describing, described_before)
            sources = [describing.next_task]
            if chosen := files[first : first + _FILES_A_ROUND]:
                # Only now, as a run that finds nothing new should not load the decoders.
                from shotseek.indexing.intake import Intake
                from shotseek.scan.shots import load_kernels

                intake = Intake(self._store, self._writer, chosen, self._tally, watch)
                sources += [intake.next_task, while_idle(load_kernels, runner.width - len(chosen))]
            schedule = Schedule(runner, sources)
            while schedule.step():
                describing.commit()
                watch()
            self._fit(runner)

    def _fit(self, runner: Runner) -> None:
        compact_if_due(self._writer)
        if self._has_regions:
            watch = partial(self._watch, "fitting")
            regions.refit(self._writer, partial(spread, self._writer, runner, watch))
        codes.update(self._writer)

    def _fixed_describers(self) -> dict[str, Describer]:
        describers: dict[str, Describer] = {"blank": Blank()}
        if "layout" in self._channels:
            describers["layout"] = Layout()
        if "meaning" in self._channels:
            from shotseek.describe.meaning import Meaning

            try:
                encoder = self._load_encoder(lambda _: self._watch("model"))
                describers["meaning"] = Meaning(encoder)
            except ModelMissing as error:
                self._warnings.append(
                    f"{error}\nIndexed without the meaning channel, which a search by words needs. "
                    "A later `index` fills it in from the stored keyframes."
                )
        for name, describer in describers.items():
            if (
                name in self._writer.columns
                and self._writer.columns[name].recipe != describer.recipe
            ):
                self._warnings.append(f"The {name} channel was made another way, and is redone.")
                self._writer.drop(name)
        return describers

    def _fitted_describers(self) -> dict[str, Describer]:
        with self._store.snapshot() as snapshot:
            describer = regions.current_describer(snapshot) if self._has_regions else None
        return {"color": describer} if describer else {}

    def _count_files(self, count: int) -> None:
        self._tally.files_total = count
        self._watch("looking")

    def _watch_indexing(self, describing: Describing, described_before: int) -> None:
        backlog = self._writer.rows(PICTURES) - described_before
        described = (describing.described - described_before) / backlog if backlog > 0 else 1
        self._watch("indexing", self._tally.share_scanned * (1 + max(described, 0)) / 2)

    def _watch(self, stage: Stage, fraction: float = 0) -> None:
        if self._stop.is_set():
            raise _Stopped
        self._tally.report(stage, fraction)
