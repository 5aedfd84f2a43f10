"""The pictures that the page searches with, and the yes and no given to their hits."""

from collections.abc import Mapping

from shotseek.errors import NotFound
from shotseek.library.base import Base
from shotseek.store import page


class Judging(Base):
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
