"""The paths that people named: those to keep indexed, and those to keep out."""

import os
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from shotseek.store.folder import Store
from shotseek.store.paths import UNDER, decoded, under
from shotseek.store.writer import Writer


@dataclass(frozen=True)
class Root:
    path: Path
    photos: bool
    neighbours: bool


def remembered(db: sqlite3.Connection) -> list[Root]:
    found = db.execute("SELECT * FROM folders ORDER BY path")
    return [Root(decoded(path), bool(photos), bool(extra)) for path, photos, extra in found]


def remember(store: Store, writer: Writer, roots: Iterable[Root]) -> None:
    rows = [(os.fsencode(root.path), root.photos, root.neighbours) for root in roots]
    with store.decisions() as db:
        db.executemany("DELETE FROM forgotten WHERE path = ?", [row[:1] for row in rows])
    with writer.transaction():
        writer.db.executemany("INSERT OR REPLACE INTO folders VALUES (?, ?, ?)", rows)


def exclude(store: Store, writer: Writer, path: Path) -> None:
    with store.decisions() as db:
        # Naming a folder again then brings back all of it.
        db.execute(f"DELETE FROM forgotten WHERE {UNDER}", under(path))
        db.execute("INSERT INTO forgotten VALUES (:path)", under(path))
    writer.db.execute(f"DELETE FROM folders WHERE {UNDER}", under(path))


def excluded(store: Store) -> set[bytes]:
    with store.decisions(write=False) as db:
        return {path for (path,) in db.execute("SELECT path FROM forgotten")}
