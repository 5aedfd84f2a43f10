"""What the page reads from a library, and what it keeps there."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from shotseek.errors import NotFound, UsageError
from shotseek.library.base import Base
from shotseek.store import page
from shotseek.store.snapshot import Snapshot
from shotseek.values.page import BinEntry, MomentOutline, Totals, VideoPlace
from shotseek.values.videos import Video


class Viewing(Base):
    def totals(self) -> Totals:
        """Unlike `status`, this looks at no source file, so it is cheap to ask often."""
        query = (
            "SELECT count(*), total(duration), coalesce(sum(shots), 0), coalesce(sum(moments), 0) "
            "FROM videos WHERE moments > 0"
        )
        with self._store.snapshot() as snapshot:
            return Totals(*snapshot.db.execute(query).fetchone())

    def video_folders(self) -> set[Path]:
        """Every folder that holds a video, or held one that is now offline."""
        with self._store.snapshot() as snapshot:
            return snapshot.derived(
                "video folders",
                lambda: {path.parent for video in snapshot.videos() for path in video.paths},
            )

    def place(self, video: str) -> VideoPlace:
        with self._store.snapshot() as snapshot:
            found = _video(snapshot, video)
            online = snapshot.locate(found.key)
        return VideoPlace(online or found.paths[0], online is not None, found.info)

    def moments(self, video: str) -> list[MomentOutline]:
        with self._store.snapshot() as snapshot:
            rows = snapshot.rows_of(_video(snapshot, video).key)
            keyframes = rows[snapshot.pictures["rank"][rows] == 0]
            fields = snapshot.pictures[keyframes][["start", "end", "time", "shot"]].tolist()
            return [
                MomentOutline(snapshot.hit_id(row), *outline)
                for row, outline in zip(keyframes, fields, strict=True)
            ]

    def keyframe(self, hit: str) -> bytes:
        """The stored JPEG of the moment that covers a hit's id."""
        with self._store.snapshot() as snapshot:
            return snapshot.picture(snapshot.resolve(hit))

    def keep_picture(self, file: bytes) -> str:
        """Store a picture to search with, as a JPEG of moderate size. Returns its id."""
        from shotseek.media import preview, stills

        with self._store.decisions(write=False) as db:
            kept = page.picture(db, page.picture_id(file))
        kept = kept or preview.to_jpeg(stills.read_still(file, longest=preview.SIDE))
        with self._store.decisions() as db:
            return page.keep_picture(db, kept)

    def kept_picture(self, picture: str) -> bytes:
        with self._store.decisions(write=False) as db:
            data = page.picture(db, picture)
        if data is None:
            raise NotFound("That picture is no longer kept. Drop it on the page again.")
        return data

    def judgements(self, subject: str) -> dict[str, bool]:
        """The answers given to one search, oldest first, for videos that are still here."""
        with self._store.decisions(write=False) as db:
            given = page.judgements(db, subject)
        with self._store.snapshot() as snapshot:
            known = (hit for hit in given if snapshot.video_with_id(hit.partition("@")[0]))
            return {hit: given[hit] for hit in known}

    def judge(self, subject: str, changes: Mapping[str, bool | None]) -> None:
        """Answer for hits of one search. None takes an answer back."""
        with self._store.decisions() as db:
            page.judge(db, subject, changes)

    def selects(self) -> list[BinEntry]:
        """The bin, in order. A select whose video was forgotten returns when the video does."""
        with self._store.decisions(write=False) as db:
            rows = page.selects(db)
        with self._store.snapshot() as snapshot:
            return [
                BinEntry(
                    number, video, snapshot.locate(found.key) or found.paths[0], start, end, note
                )
                for number, video, start, end, note in rows
                if (found := snapshot.video_with_id(video))
            ]

    def add_select(self, video: str, start: float, end: float, note: str = "") -> int:
        start, end = self._within(video, start, end)
        with self._store.decisions() as db:
            return page.add_select(db, video, start, end, note)

    def change_select(self, select: int, start: float, end: float, note: str) -> None:
        with self._store.decisions() as db:
            video = page.select_video(db, select)
            if video is None:
                raise NotFound("That select is no longer in the bin. Reload the page.")
            page.change_select(db, select, *self._within(video, start, end), note)

    def arrange_selects(self, order: Iterable[int]) -> None:
        with self._store.decisions() as db:
            page.arrange_selects(db, order)

    def remove_selects(self, ids: Iterable[int]) -> None:
        with self._store.decisions() as db:
            page.remove_selects(db, ids)

    def _within(self, video: str, start: float, end: float) -> tuple[float, float]:
        with self._store.snapshot() as snapshot:
            info = _video(snapshot, video).info
        if info.is_photo:
            return 0.0, 0.0
        if not 0 <= start < min(end, info.duration):
            raise UsageError(
                f"{start:g} to {end:g} s is not a stretch of this {info.duration:g} s video. "
                "Put the in point before the out point."
            )
        return start, min(end, info.duration)


def _video(snapshot: Snapshot, video_id: str) -> Video:
    video = snapshot.video_with_id(video_id)
    if video is None:
        raise NotFound("The library has no such video. It may have been removed; search again.")
    return video
