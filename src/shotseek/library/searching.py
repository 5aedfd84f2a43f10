"""Searching by words, pictures and boxes."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.errors import ShotseekError, UsageError
from shotseek.library.base import AnyPath
from shotseek.library.tagging import Tagging
from shotseek.search.checks import checked, checked_page, day_of
from shotseek.store import searches
from shotseek.values.hits import (
    Example,
    FileFrame,
    Filters,
    Hit,
    Query,
    Relevance,
    SavedSearch,
    VideoFrame,
)
from shotseek.values.pictures import Box

if TYPE_CHECKING:
    from shotseek.search.searcher import Searcher

_AT_TIME = re.compile(r"(?P<name>.+)@(?P<time>-?(\d+:){0,2}(\d+\.?\d*|\.\d+))", re.DOTALL)
_VIDEO_ID = re.compile(r"[0-9a-f]{8,}")
_LONGEST_NAME = 200

Judged = str | Hit | Iterable[str | Hit]


class Searching(Tagging):
    def search(
        self,
        words: str | None = None,
        *,
        like: AnyPath | Example | Hit | None = None,
        box: Box | None = None,
        yes: Judged = (),
        no: Judged = (),
        limit: int = 20,
        offset: int = 0,
        per_video: bool = False,
        folder: AnyPath | None = None,
        tag: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        min_duration: float | None = None,
        max_duration: float | None = None,
        min_resolution: int | None = None,
        max_resolution: int | None = None,
        saved: str | None = None,
        save: str | None = None,
    ) -> list[Hit]:
        """The best hits for words, a picture, a box in it, hits judged right, or any mix of them.

        `like` is a picture or video file, "VIDEO@SECONDS", a hit or its id, or a picture's bytes.
        `saved` names a saved search to start from, and `save` is a name to keep this one under.
        """
        since, until = day_of(since), day_of(until)
        bounds = (since, until, min_duration, max_duration, min_resolution, max_resolution)
        filters = Filters(None if folder is None else Path(folder), tag, *bounds)
        query = Query(words, _example(like), box, _ids(yes), _ids(no), filters, per_video)
        self._require_known(query)
        if saved is not None:
            query = self.saved_search(saved).query.amended(query)
        query = checked(query)
        if query.is_empty:
            raise UsageError("There is nothing to search for. Give words, --like or --yes.")
        hits = self.find(query, limit=limit, offset=offset)
        if save is not None:
            self.save_search(save, query)
        return hits

    def find(self, query: Query, *, limit: int = 20, offset: int = 0) -> list[Hit]:
        """`search` for a Query, which may have been saved or have come from a page.

        Judgements of forgotten videos are passed over. A query that asks for nothing lists the
        videos that pass its filters, newest first.
        """
        query, page = checked(query), checked_page(limit, offset)
        tag = query.filters.tag
        tagged = None if tag is None else self._keys_with_tag(tag)
        with self._store.snapshot() as snapshot:
            if snapshot.live.any():
                return self._searcher.find(snapshot, query, tagged, page)
        if query.words or query.like is not None:
            raise ShotseekError(
                f"The library in {self.folder} is empty. Add footage with `shotseek index FOLDER`."
            )
        return []

    def query_relevance(self, query: Query, video: str) -> list[Relevance]:
        """The query's score for every moment of one video, given by its id, in order of time."""
        with self._store.snapshot() as snapshot:
            return self._searcher.relevance(snapshot, checked(query), video)

    def save_search(self, name: str, query: Query) -> SavedSearch:
        """Keep a query with its judgements and its picture, in place of any of that name."""
        name, query = name.strip(), checked(query)
        if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
            raise UsageError(f"Name a search with 1 to {_LONGEST_NAME} printable characters.")
        if isinstance(query.like, FileFrame):
            from shotseek.search.examples import kept

            picture, box = kept(query.like, query.box)
            query = replace(query, like=picture, box=box)
        with self._store.decisions() as db:
            return searches.save(db, name, query)

    def saved_searches(self) -> list[SavedSearch]:
        with self._store.decisions(write=False) as db:
            return searches.every(db)

    def saved_search(self, name: str) -> SavedSearch:
        with self._store.decisions(write=False) as db:
            found = searches.named(db, name.strip()) if name.isprintable() else None
        if found is None:
            raise ShotseekError(f"No search is saved as {name!r}. `shotseek searches` lists them.")
        return found

    def delete_search(self, name: str) -> None:
        name = self.saved_search(name).name
        with self._store.decisions() as db:
            searches.delete(db, name)

    def label_from_search(self, query: Query, tag: str) -> int:
        """Turn judgements into labels for a tag, and return how many videos got one.

        A video with a yes has the tag. One with only noes lacks it.
        """
        with self._store.snapshot() as snapshot:
            yes, no = (
                {video for hit in ids if snapshot.video_with_id(video := hit.partition("@")[0])}
                for ids in (query.yes, query.no)
            )
        if not yes:
            raise UsageError("No hit of this search is judged right. Mark some with --yes first.")
        self.answer(sorted(yes), tag, True)
        if no - yes:
            self.answer(sorted(no - yes), tag, False)
        return len(yes | no)

    def close(self) -> None:
        vars(self).pop("_searcher", None)
        super().close()

    @cached_property
    def _searcher(self) -> Searcher:
        from shotseek.search.searcher import Searcher

        return Searcher(self._encoder)

    def _require_known(self, query: Query) -> None:
        """An id or a folder that was just typed, and is unknown, is a slip worth hearing of."""
        folder = checked(Query(filters=query.filters)).filters.folder
        with self._store.snapshot() as snapshot:
            for hit_id in query.yes + query.no:
                snapshot.resolve(hit_id)
            if folder and not os.path.exists(folder) and not snapshot.keys_under(folder):
                raise ShotseekError(f"{folder} does not exist, and nothing was indexed there.")


def _ids(hits: Judged) -> tuple[str, ...]:
    each = [hits] if isinstance(hits, str | Hit) else hits
    return tuple(hit.id if isinstance(hit, Hit) else str(hit) for hit in each)


def _example(like: AnyPath | Example | Hit | None) -> Example | None:
    """A name that is a file means that file, even if it looks like something else."""
    if isinstance(like, Hit):
        return like.id
    if like is None or isinstance(like, bytes | FileFrame | VideoFrame):
        return like
    if not isinstance(like, str | os.PathLike):
        raise UsageError(
            f"`like` cannot be a {type(like).__name__}. Give a path, a hit, or a file's bytes."
        )
    text = os.path.expanduser(like)
    timed = _AT_TIME.fullmatch(text)
    if timed is None or os.path.exists(text):
        return FileFrame(Path(text).absolute())
    if _VIDEO_ID.fullmatch(timed["name"]) and not os.path.exists(timed["name"]):
        return text
    parts = reversed(timed["time"].split(":"))
    seconds = sum(float(part) * 60**place for place, part in enumerate(parts))
    return FileFrame(Path(timed["name"]).absolute(), seconds)
