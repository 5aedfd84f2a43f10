"""Decides which video a file holds: a known one, the whole of a fragment, or a new one."""

from collections.abc import Container
from typing import Any

from shotseek.indexing.survey import Wanted
from shotseek.scan.source import Source
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.identity import inherit_id, lasting_id
from shotseek.store.records import Entry, Records
from shotseek.store.stamps import Stamp
from shotseek.store.writer import Writer
from shotseek.values.videos import VideoInfo


class Registry:
    """Call its methods inside `writer.transaction()`."""

    def __init__(self, store: Store, writer: Writer) -> None:
        self._store, self._videos, self._files = store, Records(writer), FileRecords(writer)

    def enter_video(
        self, file: Wanted, stamp: Stamp, source: Source, scanning: Container[int]
    ) -> Entry:
        """A known video keeps its entry, and its spans, unless it must be scanned another way."""
        known, fragment = self._videos.with_content(source.id), self._fragment(file, stamp, source)
        if known and fragment:
            self._videos.remove_video(fragment.key)
        if known and (known.recipe.startswith(file.recipe) or known.key in scanning):
            self._files.link(file.path, stamp, known.key)
            return known
        scan = {"spans": len(source.spans), "prefix": source.prefix, "damage": source.damage}
        return self.enter(file, stamp, source.id, source.info, known or fragment, **scan)

    def enter(
        self,
        file: Wanted,
        stamp: Stamp,
        content: str,
        info: VideoInfo,
        replaces: Entry | None,
        **scan: Any,
    ) -> Entry:
        """A new entry, which takes over the id and paths of the one that it `replaces`."""
        if replaces:
            inherit_id(self._store, content, replaces.id)
            self._videos.release_names(replaces.key)
        video_id = lasting_id(self._store, content, self._videos.has_id)
        entry = self._videos.add_video(video_id, content, info, recipe=file.recipe, **scan)
        if replaces:
            self._videos.remove_video(replaces.key, heir=entry.key)
        self._files.link(file.path, stamp, entry.key)
        return entry

    def _fragment(self, file: Wanted, stamp: Stamp, source: Source) -> Entry | None:
        """What was indexed of this file while it was still being copied."""
        before = self._files.only_at(file.path)
        if before is None or before[0].content == source.id:
            return None
        entry, old = before
        # Some programs give a copy its full size first, and fill it in.
        filled_in = bool(entry.damage) and old.size == stamp.size and old.begins_like(stamp)
        return entry if source.extends or filled_in else None
