"""What the writer records about files: which video each path holds, or why it holds none."""

import os
from dataclasses import astuple
from pathlib import Path

from shotseek.store.paths import UNDER, under
from shotseek.store.records import ENTRY_FIELDS, Entry, printable
from shotseek.store.stamps import STAMP_FIELDS, Stamp
from shotseek.store.writer import Writer
from shotseek.values.videos import State


class FileRecords:
    """Call the methods that change anything inside `writer.transaction()`."""

    def __init__(self, writer: Writer) -> None:
        self._db = writer.db

    def settled(self, root: Path, recipe: str) -> dict[bytes, tuple[int, int, int]]:
        """Size and times of the files under `root` that need no work unless they have changed."""
        query = f"""
            SELECT path, size, modified, changed FROM files
            WHERE {UNDER} AND NOT retry AND (video IS NULL OR video NOT IN (
                SELECT key FROM videos WHERE spans_done < spans OR instr(recipe, :recipe) != 1))
        """
        return {
            row[0]: row[1:] for row in self._db.execute(query, {**under(root), "recipe": recipe})
        }

    def knows(self, path: Path) -> bool:
        return any(
            self._db.execute(f"SELECT 1 FROM {table} WHERE {UNDER}", under(path)).fetchone()
            for table in ("files", "former_paths", "folders")
        )

    def with_stamp(self, stamp: Stamp) -> Entry | None:
        """The video of a file with the same size, date and sampled bytes: a moved or copied one."""
        query = f"""
            SELECT {ENTRY_FIELDS} FROM files JOIN videos ON key = video
            WHERE fingerprint = ? AND size = ? AND modified = ? LIMIT 1
        """
        found = self._db.execute(query, (stamp.fingerprint, stamp.size, stamp.modified))
        return next((Entry(*row) for row in found), None)

    def only_at(self, path: Path) -> tuple[Entry, Stamp] | None:
        """The video last seen at this path, unless it has copies elsewhere."""
        query = f"""
            SELECT {ENTRY_FIELDS}, {STAMP_FIELDS} FROM files JOIN videos ON key = video
            WHERE path = ? AND (SELECT count(*) FROM files WHERE video = key) = 1
        """
        found = self._db.execute(query, (os.fsencode(path),))
        return next(((Entry(*row[:8]), Stamp(*row[8:])) for row in found), None)

    def link(self, path: Path, stamp: Stamp, key: int) -> None:
        """Record that `path` holds this video."""
        self._save(path, stamp, key, None, None)
        self._db.execute("DELETE FROM former_paths WHERE video = ?", (key,))
        others = self._db.execute("SELECT path, device FROM files WHERE video = ?", (key,))
        self._db.executemany(
            "DELETE FROM files WHERE path = ?",
            [(other,) for other, device in others.fetchall() if _has_left(other, device)],
        )

    def reject(self, path: Path, stamp: Stamp, state: State, reason: str) -> None:
        """Record that `path` holds no video that can be indexed."""
        self._save(path, stamp, None, state, printable(reason))

    def postpone(self, path: Path, reason: str) -> None:
        """Record a fault that the next run may not meet. What is known of the path stays."""
        self._db.execute(
            "INSERT INTO files VALUES (?, 0, 0, 0, '', x'', NULL, 'failed', ?, 1) "
            "ON CONFLICT DO UPDATE SET reason = excluded.reason, retry = 1",
            (os.fsencode(path), printable(reason)),
        )

    def remove(self, path: Path) -> list[int]:
        """Remove what was seen at or under `path`. Returns the videos that had no other copy."""
        keys = set()
        for table in ("files", "former_paths"):
            query = f"DELETE FROM {table} WHERE {UNDER} RETURNING video"
            keys |= {key for (key,) in self._db.execute(query, under(path))}
        elsewhere = "SELECT 1 FROM files WHERE video = ?"
        return [key for key in keys - {None} if not self._db.execute(elsewhere, (key,)).fetchone()]

    def _save(
        self, path: Path, stamp: Stamp, key: int | None, state: State | None, reason: str | None
    ) -> None:
        name = os.fsencode(path)
        self._db.execute(
            "INSERT OR IGNORE INTO former_paths SELECT video, path FROM files AS old "
            "WHERE path = ? AND (SELECT count(*) FROM files WHERE video = old.video) = 1",
            (name,),
        )
        self._db.execute(
            "INSERT OR REPLACE INTO files VALUES (?, ?,?,?,?,?, ?,?,?, 0)",
            (name, *astuple(stamp), key, state, reason),
        )


def _has_left(path: bytes, device: str) -> bool:
    """Whether a file is gone from a drive that is still there, rather than gone with its drive."""
    if os.path.lexists(path):
        return False
    while not os.path.exists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return os.path.exists(path) and str(os.stat(path).st_dev) == device
