"""What people decide in the page: judgements, pictures to search with, and the bin of selects."""

import hashlib
from collections.abc import Iterable, Mapping
from sqlite3 import Connection

KEPT_PICTURES = 200


def judgements(db: Connection, subject: str) -> dict[str, bool]:
    """In the order they were given."""
    found = db.execute("SELECT hit, yes FROM judgements WHERE subject=? ORDER BY rowid", (subject,))
    return {hit: bool(yes) for hit, yes in found}


def judge(db: Connection, subject: str, changes: Mapping[str, bool | None]) -> None:
    for hit, yes in changes.items():
        db.execute("DELETE FROM judgements WHERE subject = ? AND hit = ?", (subject, hit))
        if yes is not None:
            db.execute("INSERT INTO judgements VALUES (?, ?, ?)", (subject, hit, yes))


def picture_id(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=8).hexdigest()


def keep_picture(db: Connection, data: bytes) -> str:
    """The oldest pictures make way, except those whose results have been judged."""
    db.execute("INSERT OR REPLACE INTO query_pictures VALUES (?, ?)", (picture_id(data), data))
    db.execute(
        """
        DELETE FROM query_pictures
        WHERE rowid IN (SELECT rowid FROM query_pictures ORDER BY rowid DESC LIMIT -1 OFFSET ?)
        AND NOT EXISTS (SELECT 1 FROM judgements WHERE instr(subject, id))
        """,
        (KEPT_PICTURES,),
    )
    return picture_id(data)


def picture(db: Connection, wanted: str) -> bytes | None:
    found = db.execute("SELECT data FROM query_pictures WHERE id = ?", (wanted,))
    return next((data for (data,) in found), None)


def selects(db: Connection) -> list[tuple[int, str, float, float, str]]:
    query = "SELECT id, video, start, end, note FROM selects ORDER BY position, id"
    return db.execute(query).fetchall()


def add_select(db: Connection, video: str, start: float, end: float, note: str) -> int:
    added: list[tuple[int]] = db.execute(
        "INSERT INTO selects (position, video, start, end, note) "
        "SELECT coalesce(max(position), 0) + 1, ?, ?, ?, ? FROM selects RETURNING id",
        (video, start, end, note),
    ).fetchall()
    return added[0][0]


def select_video(db: Connection, select: int) -> str | None:
    found = db.execute("SELECT video FROM selects WHERE id = ?", (select,))
    return next((video for (video,) in found), None)


def change_select(db: Connection, select: int, start: float, end: float, note: str) -> None:
    db.execute("UPDATE selects SET start=?, end=?, note=? WHERE id=?", (start, end, note, select))


def arrange_selects(db: Connection, order: Iterable[int]) -> None:
    db.executemany("UPDATE selects SET position = ? WHERE id = ?", enumerate(order))


def remove_selects(db: Connection, ids: Iterable[int]) -> None:
    db.executemany("DELETE FROM selects WHERE id = ?", ((select,) for select in ids))
