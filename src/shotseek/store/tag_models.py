"""The learned model and its thresholds, inside one `Store.decisions` transaction."""

import secrets
from collections.abc import Iterable
from sqlite3 import Connection

from shotseek.store.snapshot import Snapshot


def model_stamp(db: Connection) -> str | None:
    """It differs for every model that is saved."""
    return next((stamp for (stamp,) in db.execute("SELECT stamp FROM tag_model")), None)


def model_bytes(db: Connection) -> bytes:
    arrays: bytes = db.execute("SELECT arrays FROM tag_model").fetchone()[0]
    return arrays


def save_model(db: Connection, arrays: bytes, tags: Iterable[str], keep_thresholds: bool) -> None:
    chosen = chosen_thresholds(db) if keep_thresholds else {}
    db.execute("DELETE FROM tag_model")
    db.execute("DELETE FROM learned_tags")
    db.execute("INSERT INTO tag_model VALUES (?, ?)", (secrets.token_hex(8), arrays))
    db.executemany("INSERT INTO learned_tags VALUES (?, ?)", [(t, chosen.get(t)) for t in tags])


def chosen_thresholds(db: Connection) -> dict[str, float | None]:
    """An entry for each learned tag: None where nobody has moved its threshold."""
    return dict(db.execute("SELECT * FROM learned_tags"))


def choose_threshold(db: Connection, tag: str, threshold: float | None) -> None:
    db.execute("UPDATE learned_tags SET threshold = ? WHERE tag = ?", (threshold, tag))


def unlearn(db: Connection, tag: str) -> None:
    db.execute("DELETE FROM learned_tags WHERE tag = ?", (tag,))


def video_ids(snapshot: Snapshot) -> dict[int, str]:
    """By key. Far quicker than `Snapshot.videos`, which a search by tag cannot wait for."""
    return dict(snapshot.db.execute("SELECT key, id FROM videos"))
