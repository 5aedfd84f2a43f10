"""Finds the shots of files on every core. It needs no library."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from shotseek.errors import ShotseekError, cannot_read
from shotseek.indexing.runner import LocalRunner, Schedule, Task, while_idle
from shotseek.indexing.walk import walk
from shotseek.media.suffixes import AUDIO_SUFFIXES
from shotseek.scan.shots import join_shots, load_kernels, span_transitions
from shotseek.scan.source import Source, probe
from shotseek.store.paths import decoded
from shotseek.values.videos import Shot


@dataclass
class FileShots:
    path: Path
    shots: list[Shot] = field(default_factory=list)
    error: ShotseekError | None = None
    damage: str | None = None


@dataclass
class _Search:
    path: Path
    source: Source | None = None
    error: ShotseekError | None = None
    found: dict[int, Any] = field(default_factory=dict)

    def result(self) -> FileShots | None:
        if self.error:
            return FileShots(self.path, error=self.error)
        if self.source is None or len(self.found) < len(self.source.spans):
            return None
        transitions = [self.found[number] for number in sorted(self.found)]
        shots = join_shots(self.path, self.source, transitions)
        return FileShots(self.path, shots, damage=self.source.damage)


def find_shots(paths: Iterable[Path], workers: int | None = None) -> Iterator[FileShots]:
    """A result for each file, in the order given. A folder stands for the videos in it."""
    searches = deque(search for path in paths for search in _videos_at(path))
    unopened = deque(search for search in searches if not search.error)
    spans: deque[Task] = deque()

    def take_source(search: _Search, outcome: Future[Source]) -> None:
        try:
            search.source = outcome.result()
        except ShotseekError as error:
            search.error = error
            return
        for number, span in enumerate(search.source.spans):
            finish = partial(_take_span, search, number)
            spans.append(Task(span_transitions, (search.path, span), finish, decodes=True))

    def next_task() -> Task | None:
        if spans:
            return spans.popleft()
        if unopened:
            search = unopened.popleft()
            return Task(probe, (search.path,), partial(take_source, search), decodes=True)
        return None

    with closing(LocalRunner(workers)) as runner:
        schedule = Schedule(
            runner, [next_task, while_idle(load_kernels, runner.width - len(unopened))]
        )
        while searches:
            schedule.step()
            while searches and (result := searches[0].result()):
                searches.popleft()
                yield result


def _videos_at(path: Path) -> list[_Search]:
    faults: list[_Search] = []

    def unreadable(place: bytes, error: OSError) -> None:
        faults.append(_Search(decoded(place), error=cannot_read(decoded(place), error)))

    found = sorted(
        decoded(file) for file, _ in walk(path, photos=False, excluded=(), unreadable=unreadable)
    )
    videos = [_Search(file) for file in found if file.suffix.lower() not in AUDIO_SUFFIXES]
    # With nothing found, opening the path itself names the fault.
    return videos + faults or [_Search(path)]


def _take_span(search: _Search, number: int, outcome: Future[Any]) -> None:
    try:
        search.found[number] = outcome.result()
    except ShotseekError as error:
        search.error = error
