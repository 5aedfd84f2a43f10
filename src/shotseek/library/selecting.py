"""The bin of selects."""

from collections.abc import Iterable

from shotseek.errors import NotFound, UsageError
from shotseek.library.base import Base
from shotseek.store import page
from shotseek.values.page import BinEntry


class Selecting(Base):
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
            info = snapshot.known_video(video).info
        if info.is_photo:
            return 0.0, 0.0
        if not 0 <= start < min(end, info.duration):
            raise UsageError(
                f"{start:g} to {end:g} s is not a stretch of this {info.duration:g} s video. "
                "Put the in point before the out point."
            )
        return start, min(end, info.duration)
