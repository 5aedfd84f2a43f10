"""What the writer records about videos."""

import zlib
from dataclasses import dataclass

import numpy as np

from shotseek.store.columns import PICTURE_ROW, PICTURES, SIGNATURES
from shotseek.store.writer import Writer
from shotseek.values.videos import ScannedSpan, VideoInfo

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


ENTRY_FIELDS = "key, id, content, prefix, recipe, spans, spans_done, damage"


class Records:
    """Call the methods that change anything inside `writer.transaction()`."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._db = writer.db

    def with_content(self, content: str) -> Entry | None:
        found = self._db.execute(f"SELECT {ENTRY_FIELDS} FROM videos WHERE content = ?", (content,))
        return next((Entry(*row) for row in found), None)

    def has_id(self, video_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM videos WHERE id = ?", (video_id,)).fetchone())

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

    def release_names(self, key: int) -> None:
        """Free a video's id and content for the scan that is about to replace it."""
        self._db.execute("UPDATE videos SET id = key, content = key WHERE key = ?", (key,))


def printable(reason: str | None) -> str | None:
    """A reason may quote a name that is not UTF-8, which SQLite refuses as text."""
    return reason and reason.encode("utf-8", "replace").decode()
