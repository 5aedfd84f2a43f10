"""Writing results to the files that other tools read."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from shotseek.errors import UsageError
from shotseek.library.base import AnyPath, Base, listed
from shotseek.store import labels
from shotseek.store.paths import absolute, decoded
from shotseek.values.tags import ClipTag

if TYPE_CHECKING:
    from shotseek.export.pieces import Result


class Exporting(Base):
    def export(
        self,
        results: Iterable[Result],
        file: AnyPath,
        handles: float = 0.0,
        *,
        tagged: AnyPath | Iterable[AnyPath] | None = None,
    ) -> list[str]:
        """Write hits, tags, matches, shots or selects in the format that the suffix names.

        Returns what that format could not hold. `handles` adds seconds either side of each clip
        of a timeline or video. A table of tags has a row for every clip of the library, or with
        `tagged`, for every clip in those paths.
        """
        from shotseek.export import TABLES, export
        from shotseek.export.sources import LibrarySources
        from shotseek.indexing.status import statuses

        found, target, clips = list(results), self._export_target(file), None
        are_tags = tagged is not None or any(isinstance(result, ClipTag) for result in found)
        with self._store.snapshot() as snapshot:
            if are_tags and target.suffix.lower() in TABLES:
                places = listed(tagged or ())
                clips = [
                    clip
                    for clip in statuses(snapshot)
                    if not places
                    or any(p.is_relative_to(at) for p in (clip.path, *clip.paths) for at in places)
                ]
            find = LibrarySources(self._store, snapshot)
            return export(found, target, handles, clips=clips, find=find)

    def write_labels(self, file: AnyPath) -> int:
        """Write every answer as a CSV or XLSX table that `learn` reads back. Counts its clips."""
        from shotseek.export.tables import export_table
        from shotseek.tagging.labelling import label_table

        if Path(file).suffix.lower() not in (".csv", ".xlsx"):
            raise UsageError(f"{os.fspath(file)} names no label table. End it in .csv or .xlsx.")
        target = self._export_target(file)
        rows = list(label_table(self._store))
        export_table(rows, target)
        return len(rows) - 1

    def _export_target(self, file: AnyPath) -> Path:
        """Indexed files and label tables are sources too."""
        from shotseek.export import check_target

        with self._store.decisions(write=False) as db:
            sources = [path for path in map(decoded, labels.source_tags(db)) if path.is_absolute()]
        with self._store.snapshot() as snapshot:
            if snapshot.key_at(path := absolute(file)) is not None:
                sources.append(path)
        return check_target(file, sources)
