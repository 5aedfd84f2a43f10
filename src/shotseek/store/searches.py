"""Searches that people saved, with their judgements."""

import json
import sqlite3
from dataclasses import asdict
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from shotseek.values.hits import Example, FileFrame, Filters, Query, SavedSearch, VideoFrame

_SELECT = "SELECT name, query, picture, saved FROM searches"


def save(db: sqlite3.Connection, name: str, query: Query) -> SavedSearch:
    """Replaces any search of that name."""
    if isinstance(query.like, FileFrame):
        raise TypeError("A saved search keeps its picture, not the name of a file.")
    saved = datetime.now(UTC).replace(microsecond=0)
    fields = asdict(query)
    picture = fields.pop("like") if isinstance(query.like, bytes) else None
    db.execute(
        "INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?)",
        (name, json.dumps(fields, default=str), picture, saved.isoformat()),
    )
    return SavedSearch(name, query, saved)


def named(db: sqlite3.Connection, name: str) -> SavedSearch | None:
    return next((_search(*row) for row in db.execute(f"{_SELECT} WHERE name = ?", (name,))), None)


def every(db: sqlite3.Connection) -> list[SavedSearch]:
    return [_search(*row) for row in db.execute(f"{_SELECT} ORDER BY name COLLATE NOCASE")]


def delete(db: sqlite3.Connection, name: str) -> None:
    db.execute("DELETE FROM searches WHERE name = ?", (name,))


def _search(name: str, text: str, picture: bytes | None, saved: str) -> SavedSearch:
    fields = json.loads(text)
    query = Query(
        words=fields["words"],
        like=picture or _example(fields["like"]),
        box=fields["box"] and tuple(fields["box"]),
        yes=tuple(fields["yes"]),
        no=tuple(fields["no"]),
        filters=_filters(fields["filters"]),
        per_video=fields["per_video"],
    )
    return SavedSearch(name, query, datetime.fromisoformat(saved))


def _example(like: Any) -> Example | None:
    return VideoFrame(**like) if isinstance(like, dict) else like


def _filters(fields: dict[str, Any]) -> Filters:
    days = {name: date.fromisoformat(fields[name]) for name in ("since", "until") if fields[name]}
    fields.update(days, folder=fields["folder"] and Path(fields["folder"]))
    return Filters(**fields)
