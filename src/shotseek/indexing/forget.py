"""Removes paths from a library. Their labels stay, and no source is touched."""

from collections.abc import Sequence
from pathlib import Path

from shotseek.errors import ShotseekError
from shotseek.indexing import codes
from shotseek.indexing.repair import repair
from shotseek.store.compact import compact_if_due
from shotseek.store.files import FileRecords
from shotseek.store.folder import Store
from shotseek.store.records import Records
from shotseek.store.roots import exclude


def forget(store: Store, paths: Sequence[Path]) -> int:
    """Returns how many videos left. One with a copy elsewhere stays, under that path."""
    with store.writer() as writer:
        files = FileRecords(writer)
        for path in paths:
            if not files.knows(path):
                raise ShotseekError(
                    f"The library holds nothing at {path}, so nothing was forgotten. "
                    "`shotseek status --videos` lists what it holds."
                )
        # Compacting a damaged array would give it a sound checksum.
        repair(store, writer)
        removed = 0
        with writer.transaction():
            for path in paths:
                exclude(store, writer, path)
                for key in files.remove(path):
                    Records(writer).remove_video(key)
                    removed += 1
        compact_if_due(writer)
        codes.update(writer)
    return removed
