"""A library's folder, and the three ways into it."""

import os
import socket
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout

from shotseek.errors import LibraryBusy
from shotseek.store.faults import explained
from shotseek.store.format import CATALOGUE, DECISIONS, INDEX_LOCK, claim
from shotseek.store.memo import Memo
from shotseek.store.paths import absolute
from shotseek.store.snapshot import Snapshot
from shotseek.store.writer import Writer

_SCHEMAS = Path(__file__).parent
_PATIENCE_SECONDS = 60


class Store:
    """Safe to share among threads."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = claim(absolute(folder))
        self._catalogue = self.folder / CATALOGUE
        self._arrays = self.folder / "arrays"
        self._idle: list[sqlite3.Connection] = []
        self._memo = Memo()
        self._create_tables()

    def close(self) -> None:
        """Let go of open files. The store opens them again if it is used again."""
        while self._idle:
            with suppress(IndexError):
                self._idle.pop().close()
        self._memo.clear()

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with explained(self._catalogue):
            try:
                db = self._idle.pop()
            except IndexError:
                db = _connect(self._catalogue)
                db.execute("PRAGMA query_only = ON")
            try:
                yield self._begin(db)
            finally:
                db.rollback()
                self._idle.append(db)

    def _begin(self, db: sqlite3.Connection) -> Snapshot:
        tried = None
        while True:
            db.execute("BEGIN")
            snapshot = Snapshot(db, self._arrays, self._memo)
            # A refit may delete an array between our reading its name and mapping it.
            if snapshot.is_whole or snapshot.version == tried:
                return snapshot
            tried = snapshot.version
            db.rollback()

    @contextmanager
    def writer(self) -> Iterator[Writer]:
        """Raises LibraryBusy, naming the holder, while another job has the library."""
        holder = self.folder / "index.holder"
        lock = FileLock(self.folder / INDEX_LOCK)
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            who = holder.read_text("utf-8") if holder.exists() else "another process"
            raise LibraryBusy(
                f"The library in {self.folder} is being changed by {who}. "
                "Wait for it or stop it; searching works meanwhile."
            ) from None
        try:
            with explained(self._catalogue), closing(_connect(self._catalogue)) as db:
                since = f"{datetime.now():%Y-%m-%d %H:%M:%S}"
                holder.write_text(
                    f"process {os.getpid()} on {socket.gethostname()}, since {since}", "utf-8"
                )
                # In WAL mode a power cut may then undo the last commits, but damages nothing.
                db.execute("PRAGMA synchronous = NORMAL")
                db.execute("PRAGMA journal_size_limit = 33554432")
                self._arrays.mkdir(exist_ok=True)
                yield Writer(db, self._arrays, self.snapshot)
        finally:
            lock.release()

    @contextmanager
    def decisions(self, *, write: bool = True) -> Iterator[sqlite3.Connection]:
        """One short transaction on what people decided. Any process may open one at any time."""
        path = self.folder / DECISIONS
        with explained(path), closing(_connect(path)) as db, db:
            db.execute("PRAGMA foreign_keys = ON")
            # A reader that turns writer fails at once when it meets another; this one waits.
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield db

    def _create_tables(self) -> None:
        with explained(self._catalogue), closing(_connect(self._catalogue)) as db:
            if not db.execute("PRAGMA user_version").fetchone()[0]:
                with FileLock(self.folder / "create.lock"):
                    db.executescript(
                        "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; BEGIN;"
                        + (_SCHEMAS / "catalogue.sql").read_text("utf-8")
                        + "PRAGMA user_version = 1; COMMIT;"
                    )
        path = self.folder / DECISIONS
        with explained(path), closing(_connect(path)) as db:
            for schema in sorted(_SCHEMAS.glob("tables/*.sql")):
                db.executescript(schema.read_text("utf-8"))


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False)
