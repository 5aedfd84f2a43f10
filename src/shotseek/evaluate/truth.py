"""The small tables that say what a folder of evaluation data holds."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.library import Library
from shotseek.store.paths import absolute


def read_truth(table: Path, columns: Sequence[str]) -> Iterator[tuple[str, Path, list[str]]]:
    """For each line: its place for messages, its `path` beside the table, and these columns."""
    wanted = ["path", *columns]
    remedy = f"It should be UTF-8 CSV with the columns {', '.join(wanted)}."
    try:
        with table.open(encoding="utf-8-sig", newline="") as file:
            lines = list(csv.DictReader(file))
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise ShotseekError(f"{table} cannot be read: {reason}. {remedy}") from error
    if not lines:
        raise ShotseekError(f"{table} has no lines. {remedy}")
    for number, line in enumerate(lines, 2):
        place = f"{table}, line {number}"
        if missing := [name for name in wanted if not line.get(name)]:
            raise ShotseekError(f"{place} has no {missing[0]}. {remedy}")
        path = absolute(table.parent / line["path"])
        if not path.is_file():
            raise ShotseekError(f"{place}: {path} does not exist. Paths start at the table.")
        yield place, path, [line[name] for name in columns]


def video_ids(library: Library, paths: Sequence[Path]) -> list[str]:
    known = {path: video.id for video in library.videos() for path in video.paths}
    ids = []
    for path in paths:
        if not (video_id := known.get(path)):
            raise ShotseekError(
                f"{path} is not in the library. `shotseek status --videos` says why."
            )
        ids.append(video_id)
    return ids
