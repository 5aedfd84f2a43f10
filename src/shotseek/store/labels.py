"""People's answers about tags. Each function works inside one `Store.decisions` transaction."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from sqlite3 import Connection


@dataclass(frozen=True, slots=True)
class LabelRow:
    """What one table says of one video."""

    video: str
    path: bytes
    yes: tuple[str, ...]
    no: tuple[str, ...]
    complete: bool
    """Whether the video lacks every other tag of the table."""
    site: str


def revision(db: Connection) -> int:
    return next((count for (count,) in db.execute("SELECT revision FROM label_revision")), 0)


def _revise(db: Connection) -> int:
    count = revision(db) + 1
    db.execute("INSERT OR REPLACE INTO label_revision VALUES (1, ?)", (count,))
    return count


@lru_cache(maxsize=4096)
def _names(stored: str) -> tuple[str, ...]:
    return tuple(json.loads(stored))


def source_tags(db: Connection) -> dict[bytes, tuple[str, ...]]:
    return {source: _names(tags) for source, tags in db.execute("SELECT * FROM label_sources")}


def all_tags(db: Connection, *, but: bytes | None = None) -> list[str]:
    """Leaving out those that only the source `but` names."""
    corrected = {tag for (tag,) in db.execute("SELECT DISTINCT tag FROM corrections")}
    listed = (tags for source, tags in source_tags(db).items() if source != but)
    return sorted(corrected.union(*listed))


def label_rows(db: Connection, source: bytes | None = None) -> Iterator[tuple[bytes, LabelRow]]:
    """The rows of one source or of all, each with its source, the latest said coming last."""
    query = "SELECT * FROM label_rows WHERE ?1 IS NULL OR source = ?1 ORDER BY said"
    for origin, video, path, yes, no, complete, site, _ in db.execute(query, (source,)):
        yield origin, LabelRow(video, path, _names(yes), _names(no), bool(complete), site)


def replace_source(
    db: Connection, source: bytes, tags: Sequence[str], rows: Iterable[LabelRow]
) -> None:
    """A row that says the same as before keeps its age, so it does not undo a later table."""
    now = _revise(db)
    query = "SELECT video, yes_tags, no_tags, complete, said FROM label_rows WHERE source = ?"
    ages = {tuple(row[:4]): row[4] for row in db.execute(query, (source,))}
    db.execute("DELETE FROM label_rows WHERE source = ?", (source,))
    db.execute("INSERT OR REPLACE INTO label_sources VALUES (?, ?)", (source, json.dumps(tags)))

    def stored(row: LabelRow) -> tuple[object, ...]:
        says = json.dumps(row.yes), json.dumps(row.no), row.complete
        return source, row.video, row.path, *says, row.site, ages.get((row.video, *says), now)

    db.executemany("INSERT INTO label_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?)", map(stored, rows))


def corrections(db: Connection) -> Iterator[tuple[str, str, bytes, bool]]:
    """Tag, video, where the video was, and the answer."""
    for tag, video, path, present in db.execute("SELECT * FROM corrections"):
        yield tag, video, path, bool(present)


def correct(db: Connection, tag: str, videos: Mapping[str, Path], present: bool | None) -> None:
    _revise(db)
    db.executemany(
        "DELETE FROM corrections WHERE tag = ? AND video = ?", [(tag, video) for video in videos]
    )
    if present is not None:
        rows = [(tag, video, os.fsencode(path), present) for video, path in videos.items()]
        db.executemany("INSERT INTO corrections VALUES (?, ?, ?, ?)", rows)


def delete_answers(db: Connection, tag: str) -> None:
    """A row counts only for the tags that its source lists, so the rows can stay."""
    _revise(db)
    db.execute("DELETE FROM corrections WHERE tag = ?", (tag,))
    for source, tags in source_tags(db).items():
        kept = json.dumps([other for other in tags if other != tag])
        db.execute("UPDATE label_sources SET tags = ? WHERE source = ?", (kept, source))
