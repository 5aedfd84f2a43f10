"""One consistent view of a library, whatever indexing commits meanwhile."""

import io
import math
import sqlite3
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shotseek.errors import NotFound, ShotseekError
from shotseek.store.columns import PICTURE_ROW, PICTURES, Array, Column, read_columns
from shotseek.store.memo import Memo, Value
from shotseek.store.paths import UNDER, decoded, under
from shotseek.store.stamps import STAMP_FIELDS, Stamp
from shotseek.values.videos import Video, VideoInfo

_VIDEO_FIELDS = (
    "key, id, shots, moments, width, height, duration, rate, codec, timecode, recorded, "
    "audio_channels"
)
_ALL_PATHS = (
    "(SELECT video, path, 0 AS former FROM files WHERE video IS NOT NULL "
    "UNION ALL SELECT video, path, 1 FROM former_paths)"
)
# An id gives its time to the millisecond, which may fall just short of the moment's start.
_ID_ROUNDING = 0.00051


class Snapshot:
    """Valid inside the `with` block that gave it. Its arrays stay valid afterwards."""

    def __init__(self, db: sqlite3.Connection, arrays: Path, memo: Memo) -> None:
        self.db = db
        self._memo = memo
        self.version: int = db.execute("SELECT count FROM commits").fetchone()[0]
        self.columns = memo.get("columns", self.version, lambda: read_columns(db, arrays))
        # Mapped now, because a refit may delete the files while this snapshot is in use.
        self.mapped = {name: self._map(column) for name, column in self.columns.items()}

    def _map(self, column: Column) -> Array | None:
        try:
            return self._memo.get(("column", column.name), column, column.mapped)
        except (OSError, ValueError):
            return None

    @property
    def is_whole(self) -> bool:
        return all(array is not None for array in self.mapped.values())

    def column(self, name: str) -> Array | None:
        """A mapped array. A channel may cover only the first rows of `pictures`."""
        if name in self.mapped and self.mapped[name] is None:
            raise ShotseekError(
                f"{self.columns[name].path} is missing or cut short. "
                "Run `shotseek index` to repair the library."
            )
        return self.mapped.get(name)

    def recipe(self, name: str) -> str | None:
        return self.columns[name].recipe if name in self.columns else None

    def covered(self, name: str) -> int:
        return self.columns[name].rows if name in self.columns else 0

    def space(self, name: str) -> dict[str, Array] | None:
        """The same dictionary object each time, until the space is refitted."""
        found = self.db.execute("SELECT serial FROM spaces WHERE name = ?", (name,)).fetchone()
        if found is None:
            return None

        def load() -> dict[str, Array]:
            (arrays,) = self.db.execute("SELECT arrays FROM spaces WHERE serial = ?", found)
            return dict(np.load(io.BytesIO(arrays[0])))

        return self._memo.get(("space", name), found, load)

    def derived(self, kind: Hashable, make: Callable[[], Value]) -> Value:
        """`make()`, computed once for each version of the library."""
        return self._memo.get(("derived", kind), self.version, make)

    @property
    def pictures(self) -> Array:
        """A row for each stored picture. A moment's keyframe lies `rank` rows before the others."""
        rows = self.column(PICTURES)
        return np.empty(0, PICTURE_ROW) if rows is None else rows

    @property
    def dead_videos(self) -> list[int]:
        """Keys of forgotten videos whose rows are still in the arrays."""
        return [key for (key,) in self.db.execute("SELECT video FROM dead")]

    @property
    def live(self) -> NDArray[np.bool_]:
        def find() -> NDArray[np.bool_]:
            if dead := self.dead_videos:
                return np.isin(self.pictures["video"], dead, invert=True)
            return np.ones(len(self.pictures), bool)

        return self.derived("live", find)

    def is_live(self, row: int) -> bool:
        """For one row, without the pass over all of them that `live` makes."""
        wanted = (int(self.pictures["video"][row]),)
        return not self.db.execute("SELECT 1 FROM dead WHERE video = ?", wanted).fetchone()

    def picture(self, row: int) -> bytes:
        """The stored bytes of a live row."""
        wanted = (int(self.pictures["id"][row]),)
        (data,) = self.db.execute("SELECT data FROM pictures WHERE id = ?", wanted).fetchone()
        return bytes(data)

    def rows_of(self, key: int) -> NDArray[np.intp]:
        """A video's rows, in time order."""
        found = self.db.execute("SELECT id FROM pictures WHERE video = ? ORDER BY id", (int(key),))
        ids = np.fromiter((picture for (picture,) in found), np.intp)
        # Consecutive ids lie in consecutive rows, so only the first of each run is looked up.
        firsts = np.flatnonzero(np.diff(ids, prepend=-1) != 1)
        listed = self.pictures["id"]
        shifts = np.array([bisect_left(listed, first) - first for first in ids[firsts]], np.intp)
        return ids + np.repeat(shifts, np.diff(firsts, append=len(ids)))

    def video(self, key: int) -> Video:
        return self._videos("WHERE key = :key", "WHERE video = :key", {"key": int(key)})[0]

    def videos(self) -> list[Video]:
        return self.derived("videos", lambda: self._videos("", "", {}))

    def video_with_id(self, video_id: str) -> Video | None:
        wanted = (video_id.encode("ascii", "replace").decode(),)
        found = self.db.execute("SELECT key FROM videos WHERE id = ?", wanted).fetchone()
        return self.video(found[0]) if found else None

    def known_video(self, video_id: str) -> Video:
        if (video := self.video_with_id(video_id)) is None:
            raise NotFound(
                f"No video in this library has the id {video_id!r}. It may have been removed; "
                "search again."
            )
        return video

    def keys_under(self, path: Path) -> list[int]:
        """Videos seen at an absolute path, or anywhere inside it."""
        query = f"SELECT DISTINCT video FROM {_ALL_PATHS} WHERE {UNDER}"
        return [key for (key,) in self.db.execute(query, under(path))]

    def key_at(self, path: Path) -> int | None:
        """The video that this very path held when it was last indexed."""
        found = self.db.execute("SELECT video FROM files WHERE path = :path", under(path))
        return next((key for (key,) in found), None)

    def locate(self, key: int) -> Path | None:
        """A path that holds the video right now, or None when it is offline.

        `Video.paths` is not enough to open a video: other content may have taken the name.
        """
        query = f"SELECT path, {STAMP_FIELDS} FROM files WHERE video = ?"
        files = self.db.execute(query, (int(key),)).fetchall()
        return next((decoded(path) for path, *stamp in files if Stamp(*stamp).is_at(path)), None)

    def hit_id(self, row: int) -> str:
        picture = self.pictures[row - int(self.pictures["rank"][row])]
        wanted = (int(picture["video"]),)
        (video_id,) = self.db.execute("SELECT id FROM videos WHERE key = ?", wanted).fetchone()
        return f"{video_id}@{picture['time']:.3f}"

    def resolve(self, hit_id: str) -> int:
        """The keyframe row of the moment that now covers an id's video and time."""
        video_id, _, time = hit_id.strip().partition("@")
        try:
            seconds = float(time)
        except ValueError:
            seconds = math.nan
        video = self.video_with_id(video_id)
        if video is None or not video.moments or not 0 <= seconds <= video.info.duration + 1:
            raise NotFound(
                f"No moment in this library has the id {hit_id!r}. Copy an id from a search."
            )
        rows = self.rows_of(video.key)
        rows = rows[self.pictures["rank"][rows] == 0]
        begun = np.searchsorted(self.pictures["start"][rows], seconds + _ID_ROUNDING, "right")
        return int(rows[max(int(begun) - 1, 0)])

    def _videos(self, which: str, which_paths: str, values: dict[str, int]) -> list[Video]:
        paths = defaultdict(list)
        query = f"SELECT video, path FROM {_ALL_PATHS} {which_paths} ORDER BY former, path"
        for key, path in self.db.execute(query, values):
            paths[key].append(decoded(path))
        found = self.db.execute(f"SELECT {_VIDEO_FIELDS} FROM videos {which} ORDER BY key", values)
        return [
            Video(key, video_id, tuple(paths[key]), _info(info), shots, moments)
            for key, video_id, shots, moments, *info in found
        ]


def _info(fields: Iterable[Any]) -> VideoInfo:
    width, height, duration, rate, codec, timecode, recorded, audio_channels = fields
    when = datetime.fromisoformat(recorded) if recorded else None
    return VideoInfo(width, height, duration, Fraction(rate), codec, timecode, when, audio_channels)
