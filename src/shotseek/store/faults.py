"""Turns the faults of disks and of SQLite into errors that say what to do."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from shotseek.errors import ShotseekError

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NO_ROOM = "Free some space and run this again: all that was saved so far is sound."
_REMEDIES = {
    "catalogue.db": "Move it aside and index again: labels and saved searches are kept.",
    "decisions.db": "Restore it from a backup, or move it aside and run `learn` on your labels.",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Explain what goes wrong with `path`, a file or folder of the library."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if kind in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise ShotseekError(f"{path} is damaged ({error}). {_REMEDIES[path.name]}") from error
        if kind in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            message = f"Cannot write {path}: its disk is full or failing ({error}). {_NO_ROOM}"
            raise ShotseekError(message) from error
        if kind in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_BUSY):
            message = f"Cannot use {path} ({error}). Keep the library on a local, writable disk."
            raise ShotseekError(message) from error
        raise
    except OSError as error:
        if error.errno in _FULL:
            raise ShotseekError(f"Cannot write {path}: its disk is full. {_NO_ROOM}") from error
        raise
