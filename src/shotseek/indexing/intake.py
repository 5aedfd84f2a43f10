"""Takes files into the catalogue: recognises those it knows, and scans the rest span by span."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from shotseek.errors import Damaged, ShotseekError, Unsupported
from shotseek.indexing.progress import Tally
from shotseek.indexing.registry import Registry
from shotseek.indexing.runner import Task
from shotseek.indexing.survey import NEIGHBOURS, Wanted
from shotseek.media.suffixes import PHOTO_SUFFIXES
from shotseek.scan.photo import scan_photo
from shotseek.scan.source import Source, probe
from shotseek.scan.span import scan_span
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.records import Entry, Records
from shotseek.store.stamps import Stamp
from shotseek.store.writer import Writer
from shotseek.values.videos import ScannedSpan, State, VideoInfo

_CHANGED = "It changed or went away while it was being read."
_TRY_AGAIN = "The next `index` tries again."


@dataclass
class _Scan:
    """A video whose spans are under way. They finish in any order, and commit in time order."""

    file: Wanted
    stamp: Stamp
    source: Source
    entry: Entry
    started: int
    committed: int
    waiting: dict[int, Future[ScannedSpan]] = field(default_factory=dict)


class Intake:
    def __init__(
        self,
        store: Store,
        writer: Writer,
        files: Iterable[Wanted],
        tally: Tally,
        watch: Callable[[], None],
    ) -> None:
        """`watch` is called between files that need no task, of which there may be many."""
        self._watch = watch
        self._writer = writer
        self._records, self._paths = Records(writer), FileRecords(writer)
        self._registry = Registry(store, writer)
        self._files = deque(files)
        self._tally = tally
        self._scans: dict[int, _Scan] = {}

    def next_task(self) -> Task | None:
        for scan in self._scans.values():
            if (number := scan.started) < scan.entry.spans:
                scan.started += 1
                arguments = (scan.file.path, scan.source.spans[number])
                neighbours = scan.entry.recipe.endswith(NEIGHBOURS)
                finish = partial(self._take_span, scan, number)
                return Task(scan_span, (*arguments, neighbours), finish, decodes=True)
        while self._files:
            if task := self._open(self._files.popleft()):
                return task
            self._watch()
        return None

    def _open(self, file: Wanted) -> Task | None:
        try:
            stamp = Stamp.of(file.path)
        except OSError as error:
            self._postpone(file, f"Cannot read it: {error.strerror}.")
            return None
        known = self._paths.with_stamp(stamp)
        if known and self._recognise(file, stamp, known):
            return None
        if file.path.suffix.lower() in PHOTO_SUFFIXES:
            finish = partial(self._take, self._take_photo, file, stamp)
            return Task(scan_photo, (file.path,), finish, decodes=True)
        before = self._paths.only_at(file.path)
        finish = partial(self._take, self._take_source, file, stamp)
        return Task(probe, (file.path, before and before[0].prefix), finish, decodes=True)

    def _needs_no_scan(self, file: Wanted, known: Entry) -> bool:
        return known.is_done(file.recipe) or known.key in self._scans

    def _recognise(self, file: Wanted, stamp: Stamp, known: Entry) -> bool:
        if not self._needs_no_scan(file, known):
            return False
        with self._writer.transaction():
            self._paths.link(file.path, stamp, known.key)
        self._tally.recognise(file.size)
        return True

    def _take(
        self,
        use: Callable[[Wanted, Stamp, Any], None],
        file: Wanted,
        stamp: Stamp,
        outcome: Future[Any],
    ) -> None:
        try:
            result = outcome.result()
        except (Unsupported, Damaged) as error:
            if not stamp.is_at(bytes(file.path)):
                self._postpone(file, _CHANGED)
                return
            with self._writer.transaction():
                state: State = "skipped" if isinstance(error, Unsupported) else "failed"
                self._paths.reject(file.path, stamp, state, _reason(error, file.path))
            self._tally.drop(file.size)
        except ShotseekError as error:
            self._postpone(file, _reason(error, file.path))
        else:
            use(file, stamp, result)

    def _take_photo(
        self, file: Wanted, stamp: Stamp, photo: tuple[str, VideoInfo, ScannedSpan]
    ) -> None:
        content, info, span = photo
        known = self._records.with_content(content)
        if known and self._recognise(file, stamp, known):
            return
        with self._writer.transaction():
            entry = self._registry.enter(file, stamp, content, info, known, spans=1)
            self._records.add_span(entry.key, span)
        self._tally.scanned(file.size, 0, len(span.moments), last=True)

    def _take_source(self, file: Wanted, stamp: Stamp, source: Source) -> None:
        with self._writer.transaction():
            entry = self._registry.enter_video(file, stamp, source, self._scans)
        if self._needs_no_scan(file, entry):
            self._tally.recognise(file.size)
            return
        done = entry.spans_done
        self._tally.bytes_total -= file.size * done / entry.spans
        self._scans[entry.key] = _Scan(file, stamp, source, entry, done, done)

    def _take_span(self, scan: _Scan, number: int, outcome: Future[ScannedSpan]) -> None:
        scan.waiting[number] = outcome
        key, spans = scan.entry.key, scan.entry.spans
        while self._scans.get(key) is scan and scan.committed in scan.waiting:
            left = scan.file.size * (1 - scan.committed / spans)
            try:
                span = scan.waiting.pop(scan.committed).result()
            except (Unsupported, Damaged) as error:
                span = ScannedSpan((), damage=_reason(error, scan.file.path))
            except ShotseekError as error:
                del self._scans[key]
                self._postpone(scan.file, _reason(error, scan.file.path), left)
                return
            if span.damage and not scan.stamp.is_at(bytes(scan.file.path)):
                del self._scans[key]
                self._postpone(scan.file, _CHANGED, left)
                return
            with self._writer.transaction():
                self._records.add_span(key, span)
            timing = scan.source.spans[scan.committed]
            scan.committed += 1
            if last := scan.committed == spans:
                del self._scans[key]
            seconds = timing.end - timing.start
            self._tally.scanned(scan.file.size / spans, seconds, len(span.moments), last=last)

    def _postpone(self, file: Wanted, reason: str, left: float | None = None) -> None:
        with self._writer.transaction():
            self._paths.postpone(file.path, f"{reason} {_TRY_AGAIN}")
        self._tally.drop(file.size if left is None else left)


def _reason(error: ShotseekError, path: Path) -> str:
    """The message without the path, which is shown beside it and may change."""
    return str(error).removeprefix(f"{path}: ")
