"""The one job that may change the catalogue and its arrays."""

import io
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import numpy as np

from shotseek.store.columns import Array, Column, read_columns, save_column
from shotseek.store.snapshot import Snapshot


class Writer:
    def __init__(
        self,
        db: sqlite3.Connection,
        arrays: Path,
        snapshot: Callable[[], AbstractContextManager[Snapshot]],
    ) -> None:
        self.db = db
        self.snapshot = snapshot
        """Opens a view of what is committed."""
        self.folder = arrays
        self.columns = read_columns(db, arrays)
        self._grown: set[str] = set()
        self._sweep()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all that is done inside, or none of it. Inner transactions join the outer."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute("BEGIN IMMEDIATE")
        before = {column.path for column in self.columns.values()}
        try:
            yield
            # Arrays reach the disk before the rows that count them.
            for name in self._grown & self.columns.keys():
                self.columns[name] = self.columns[name].flushed()
                save_column(self.db, self.columns[name])
            self.db.execute("UPDATE commits SET count = count + 1")
            self.db.commit()
        except BaseException:
            self.db.rollback()
            self.columns = read_columns(self.db, self.folder)
            raise
        finally:
            self._grown.clear()
        if before - {column.path for column in self.columns.values()}:
            self._sweep()

    def rows(self, name: str) -> int:
        return self.columns[name].rows if name in self.columns else 0

    def append(self, recipe: str, arrays: Mapping[str, Array]) -> None:
        """Add rows to each named column, which is made if it is new."""
        with self.transaction():
            for name, rows in arrays.items():
                column = self.columns.get(name) or Column.like(self.folder, name, recipe, rows)
                if column.recipe != recipe:
                    raise ValueError(f"{name} has the recipe {column.recipe}, not {recipe}")
                self.columns[name] = column.extended(rows)
                self._grown.add(name)

    def replace(
        self,
        recipe: str,
        chunks: Iterable[Mapping[str, Array]],
        spaces: Mapping[str, Mapping[str, Array]] | None = None,
    ) -> None:
        """Write columns anew, a chunk of rows at a time, then swap them in with their spaces."""
        drafts: dict[str, Column] = {}
        for chunk in chunks:
            for name, rows in chunk.items():
                draft = drafts.get(name) or Column.like(self.folder, name, recipe, rows)
                drafts[name] = draft.extended(rows)
        with self.transaction():
            self.columns |= drafts
            self._grown |= drafts.keys()
            for name, arrays in (spaces or {}).items():
                packed = io.BytesIO()
                np.savez(packed, allow_pickle=False, **arrays)
                self.db.execute(
                    "INSERT OR REPLACE INTO spaces (name, arrays) VALUES (?, ?)",
                    (name, packed.getvalue()),
                )

    def drop(self, channel: str) -> None:
        """Remove the column and space of this name, and all those named `channel.something`."""
        with self.transaction():
            for table in ("columns", "spaces"):
                query = f"DELETE FROM {table} WHERE name = ?1 OR name LIKE ?1 || '.%'"
                self.db.execute(query, (channel,))
            self.columns = {
                name: column
                for name, column in self.columns.items()
                if not f"{name}.".startswith(f"{channel}.")
            }

    def _sweep(self) -> None:
        used = {column.path for column in self.columns.values()}
        for path in set(self.folder.iterdir()) - used:
            # Windows keeps a file that a reader has mapped; a later sweep gets it.
            with suppress(OSError):
                path.unlink()
