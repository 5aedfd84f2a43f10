"""Compares folders with the catalogue, to find what needs work."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shotseek.indexing.walk import walk
from shotseek.scan.recipe import RECIPE
from shotseek.store.files import FileRecords
from shotseek.store.paths import decoded
from shotseek.store.roots import Root
from shotseek.values.videos import VideoStatus

NEIGHBOURS = "neighbours;"
_REPORT_EVERY = 4096


@dataclass(frozen=True)
class Wanted:
    path: Path
    size: int
    recipe: str


@dataclass
class Survey:
    wanted: list[Wanted] = field(default_factory=list)
    unchanged: int = 0
    unreachable: list[VideoStatus] = field(default_factory=list)


def survey(
    roots: Sequence[Root], files: FileRecords, excluded: set[bytes], found: Callable[[int], None]
) -> Survey:
    """`found` hears the number of files seen, now and then."""
    result = Survey()
    seen: set[bytes] = set()

    def unreadable(path: bytes, error: OSError) -> None:
        reason = f"Cannot read it: {error.strerror}. Check the path, its drive and its rights."
        result.unreachable.append(VideoStatus(decoded(path), "failed", reason))

    for root in roots:
        # A scan with neighbours also serves a run that does not ask for them.
        recipe = f"{RECIPE};{NEIGHBOURS if root.neighbours else ''}"
        settled = files.settled(root.path, recipe)
        for path, stat in walk(
            root.path, photos=root.photos, excluded=excluded, unreadable=unreadable
        ):
            if path in seen:
                continue
            seen.add(path)
            if settled.get(path) != (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns):
                result.wanted.append(Wanted(decoded(path), stat.st_size, recipe))
            if len(seen) % _REPORT_EVERY == 0:
                found(len(seen))
    result.wanted.sort(key=lambda file: os.fspath(file.path))
    result.unchanged = len(seen) - len(result.wanted)
    return result
