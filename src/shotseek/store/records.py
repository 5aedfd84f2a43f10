"""What the writer records about videos and files."""

import os
import zlib
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np

from shotseek.store.columns import PICTURE_ROW, PICTURES, SIGNATURES
from shotseek.store.paths import UNDER, under
from shotseek.store.stamps import Stamp
from shotseek.store.writer import Writer
from shotseek.values.videos import ScannedSpan, State, VideoInfo

ROW_RECIPE = "1"


@dataclass(frozen=True)
class Entry:
    """How far a video's scan has come."""

    key: int
    id: str
    content: str
    prefix: str | None
    recipe: str
    spans: int
    spans_done: int
    damage: str | None

    def is_done(self, recipe: str) -> bool:
        return self.spans_done == self.spans and self.recipe.startswith(recipe)


_ENTRY = "key, id, content, prefix, recipe, spans, spans_done, damage"
_STAMP = "size, modified, changed, device, fingerprint"


class Records:
    """Call the methods that change anything inside `writer.transaction()`."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._db = writer.db

    def settled_files(self, root: Path, recipe: str) -> dict[bytes, tuple[int, int, int]]:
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

    def with_content(self, content: str) -> Entry | None:
        found = self._db.execute(f"SELECT {_ENTRY} FROM videos WHERE content = ?", (content,))
        return next((Entry(*row) for row in found), None)

    def has_id(self, video_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM videos WHERE id = ?", (video_id,)).fetchone())

    def with_stamp(self, stamp: Stamp) -> Entry | None:
        """The video of a file with the same size, date and sampled bytes: a moved or copied one."""
        query = f"""
            SELECT {_ENTRY} FROM files JOIN videos ON key = video
            WHERE fingerprint = ? AND size = ? AND modified = ? LIMIT 1
        """
        found = self._db.execute(query, (stamp.fingerprint, stamp.size, stamp.modified))
        return next((Entry(*row) for row in found), None)

    def only_at(self, path: Path) -> tuple[Entry, Stamp] | None:
        """The video last seen at this path, unless it has copies elsewhere."""
        query = f"""
            SELECT {_ENTRY}, {_STAMP} FROM files JOIN videos ON key = video
            WHERE path = ? AND (SELECT count(*) FROM files WHERE video = key) = 1
        """
        found = self._db.execute(query, (os.fsencode(path),))
        return next(((Entry(*row[:8]), Stamp(*row[8:])) for row in found), None)

    def add_video(
        self,
        video_id: str,
        content: str,
        info: VideoInfo,
        *,
        recipe: str,
        spans: int,
        prefix: str | None = None,
        damage: str | None = None,
    ) -> Entry:
        recorded = info.recorded.isoformat() if info.recorded else None
        described = (info.width, info.height, info.duration, str(info.rate), info.codec)
        state = (video_id, content, prefix, recipe, spans, 0, damage)
        (key,) = self._db.execute(
            "INSERT INTO videos VALUES (NULL, ?,?,?,?,?,?,?, 0,0, ?,?,?,?,?, ?,?,?) RETURNING key",
            (*state, *described, info.timecode, recorded, info.audio_channels),
        ).fetchone()
        return Entry(key, *state)

    def add_span(self, key: int, span: ScannedSpan) -> None:
        """Add a video's next span."""
        (shots,) = self._db.execute("SELECT shots FROM videos WHERE key = ?", (key,)).fetchone()
        rows = []
        for moment in span.moments:
            shots += moment.begins_shot or not shots
            for rank, picture in enumerate(moment.pictures):
                times = (moment.start, moment.end, picture.time)
                kind = (int(picture.role), rank)
                stored = (zlib.crc32(picture.data), picture.data)
                added = self._db.execute(
                    "INSERT INTO pictures VALUES (NULL, ?,?, ?,?,?, ?,?, ?,?,?,?, ?,?)",
                    (key, shots - 1, *map(float, times), *kind, *map(float, picture.area), *stored),
                )
                rows.append((added.lastrowid, *times, key, shots - 1, picture.area, *kind))
        self._writer.append(ROW_RECIPE, {PICTURES: np.array(rows, PICTURE_ROW)})
        if span.signature_times:
            codes = np.frombuffer(span.signatures, np.uint8).reshape(len(span.signature_times), -1)
            fields = [("video", "<i4"), ("time", "<f4"), ("code", "u1", codes.shape[1:])]
            signatures = np.empty(len(codes), fields)
            signatures["video"] = key
            signatures["time"] = span.signature_times
            signatures["code"] = codes
            self._writer.append(ROW_RECIPE, {SIGNATURES: signatures})
        self._db.execute(
            "UPDATE videos SET spans_done = spans_done + 1, shots = ?, moments = moments + ?, "
            "damage = coalesce(damage, ?) WHERE key = ?",
            (shots, len(span.moments), printable(span.damage), key),
        )

    def remove_video(self, key: int, *, heir: int | None = None) -> None:
        """Its rows stay in the arrays, dead, until they are compacted. An heir takes its paths."""
        removed = self._db.execute("DELETE FROM pictures WHERE video = ?", (key,)).rowcount
        self._db.execute("INSERT OR IGNORE INTO dead VALUES (?, ?)", (key, removed))
        self._db.execute("DELETE FROM videos WHERE key = ?", (key,))
        for table in ("files", "former_paths"):
            if heir is not None:
                self._db.execute(f"UPDATE {table} SET video = ? WHERE video = ?", (heir, key))
            self._db.execute(f"DELETE FROM {table} WHERE video = ?", (key,))

    def rescan(self, key: int | None = None) -> None:
        """Mark a video, or all of them, to be scanned again when it is next online."""
        self._db.execute("UPDATE videos SET recipe = '' WHERE key = coalesce(?, key)", (key,))

    def remove_files(self, path: Path) -> int:
        """Remove what was seen at or under `path`. Returns how many videos had no other copy."""
        keys = set()
        for table in ("files", "former_paths"):
            query = f"DELETE FROM {table} WHERE {UNDER} RETURNING video"
            keys |= {key for (key,) in self._db.execute(query, under(path))}
        elsewhere = "SELECT 1 FROM files WHERE video = ?"
        lone = [key for key in keys - {None} if not self._db.execute(elsewhere, (key,)).fetchone()]
        for key in lone:
            self.remove_video(key)
        return len(lone)

    def release_names(self, key: int) -> None:
        """Free a video's id and content for the scan that is about to replace it."""
        self._db.execute("UPDATE videos SET id = key, content = key WHERE key = ?", (key,))

    def link(self, path: Path, stamp: Stamp, key: int) -> None:
        """Record that `path` holds this video."""
        self._save_file(path, stamp, key, None, None)
        self._db.execute("DELETE FROM former_paths WHERE video = ?", (key,))
        others = self._db.execute("SELECT path, device FROM files WHERE video = ?", (key,))
        self._db.executemany(
            "DELETE FROM files WHERE path = ?",
            [(other,) for other, device in others.fetchall() if _has_left(other, device)],
        )

    def reject(self, path: Path, stamp: Stamp, state: State, reason: str) -> None:
        """Record that `path` holds no video that can be indexed."""
        self._save_file(path, stamp, None, state, printable(reason))

    def postpone(self, path: Path, reason: str) -> None:
        """Record a fault that the next run may not meet. What is known of the path stays."""
        self._db.execute(
            "INSERT INTO files VALUES (?, 0, 0, 0, '', x'', NULL, 'failed', ?, 1) "
            "ON CONFLICT DO UPDATE SET reason = excluded.reason, retry = 1",
            (os.fsencode(path), printable(reason)),
        )

    def _save_file(
        self,
        path: Path,
        stamp: Stamp,
        key: int | None,
        state: State | None,
        reason: str | None,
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


def printable(reason: str | None) -> str | None:
    """A reason may quote a name that is not UTF-8, which SQLite refuses as text."""
    return reason and reason.encode("utf-8", "replace").decode()


def _has_left(path: bytes, device: str) -> bool:
    """Whether a file is gone from a drive that is still there, rather than gone with its drive."""
    if os.path.lexists(path):
        return False
    while not os.path.exists(path) and os.path.dirname(path) != path:
        path = os.path.dirname(path)
    return os.path.exists(path) and str(os.stat(path).st_dev) == device
