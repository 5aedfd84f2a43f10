"""Where a library lies, which format it has, and how an older one is brought up to date."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from shotseek.errors import ShotseekError

MARKER = "shotseek-format"
SUBFOLDER = "shotseek-library"
CATALOGUE = "catalogue.db"
DECISIONS = "decisions.db"
INDEX_LOCK = "index.lock"

MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = []
"""Step n takes format n + 1 to the next. It gets the catalogue, with `decisions` attached."""


def current_format() -> int:
    return len(MIGRATIONS) + 1


def claim(folder: Path) -> Path:
    """The library's own folder, made if need be. Among other files it takes a subfolder."""
    try:
        if _holds_other_things(folder):
            folder /= SUBFOLDER
        if not (folder / MARKER).exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder.chmod(0o700)
            (folder / MARKER).write_text(f"{current_format()}\n")
    except OSError as error:
        raise ShotseekError(
            f"Cannot keep a library in {folder}: {error.strerror}. "
            "Choose another folder with --library."
        ) from error
    if _format_of(folder) < current_format():
        from filelock import FileLock  # Slow to import.

        with FileLock(folder / INDEX_LOCK):
            _migrate(folder)
    return folder


def _holds_other_things(folder: Path) -> bool:
    # The marker is written first, so looking for it last cannot miss a library being made.
    crowded = folder.exists() and any(entry.name != ".DS_Store" for entry in folder.iterdir())
    return crowded and not (folder / MARKER).exists()


def _format_of(folder: Path) -> int:
    # An empty marker is one whose maker was stopped before it wrote anything else.
    text = (folder / MARKER).read_bytes().strip() or b"%d" % current_format()
    if not text.isdigit():
        raise ShotseekError(f"{folder / MARKER} is damaged. Restore it from a backup.")
    if int(text) > current_format():
        raise ShotseekError(
            f"The library in {folder} has format {int(text)}, and this release reads up to "
            f"{current_format()}. Upgrade shotseek; the library was not touched."
        )
    return int(text)


def _migrate(folder: Path) -> None:
    for found in range(_format_of(folder), current_format()):
        backup = folder / f"backup-format-{found}"
        if backup.exists():
            # An earlier try was cut short, perhaps between its two databases.
            _copy_databases(backup, folder)
        else:
            unfinished = backup.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            _copy_databases(folder, unfinished)
            unfinished.rename(backup)
        with closing(sqlite3.connect(folder / CATALOGUE)) as db, db:
            db.execute("ATTACH ? AS decisions", (str(folder / DECISIONS),))
            db.execute("BEGIN")
            MIGRATIONS[found - 1](db)
        (folder / "format.new").write_text(f"{found + 1}\n")
        (folder / "format.new").replace(folder / MARKER)


def _copy_databases(source: Path, target: Path) -> None:
    for name in (CATALOGUE, DECISIONS):
        with (
            closing(sqlite3.connect(source / name)) as original,
            closing(sqlite3.connect(target / name)) as copy,
        ):
            original.backup(copy)
