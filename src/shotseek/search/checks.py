"""What makes a query well formed."""

from dataclasses import replace
from datetime import date, datetime
from numbers import Real
from typing import Any

from shotseek.errors import UsageError
from shotseek.store.paths import absolute
from shotseek.values.hits import Filters, Query
from shotseek.values.pictures import Box

MAX_HITS = 100_000
MAX_CHARACTERS = 2_000
MAX_JUDGED = 2_000
_FAR = 1e9


def checked(query: Query) -> Query:
    """The query in one spelling, or a UsageError."""
    words = (query.words or "").strip() or None
    if words and len(words) > MAX_CHARACTERS:
        raise UsageError(f"The words run past {MAX_CHARACTERS:,} characters. Use a sentence.")
    if query.box is not None and query.like is None:
        raise UsageError("A box needs a picture to lie in. Add --like.")
    if len(query.yes) + len(query.no) > MAX_JUDGED:
        raise UsageError(
            f"A search takes at most {MAX_JUDGED:,} judgements. Turn them into a tag, and learn it."
        )
    if both := set(query.yes) & set(query.no):
        raise UsageError(f"{min(both)} is judged both yes and no. Keep one.")
    box = None if query.box is None else _box(query.box)
    return replace(query, words=words, box=box, filters=_filters(query.filters))


def checked_page(limit: int, offset: int) -> slice:
    if limit < 1 or offset < 0 or offset + limit > MAX_HITS:
        raise UsageError(
            f"A limit of {limit} from offset {offset} is out of range. "
            f"A search returns from 1 to {MAX_HITS:,} hits."
        )
    return slice(offset, offset + limit)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and abs(float(value)) < _FAR


def _box(box: Box) -> Box:
    if len(box) != 4 or not all(map(_is_number, box)) or min(box[2:]) < 1:
        raise UsageError(
            f"{box} is not a box. Give X,Y,W,H in pixels, with a width and height of 1 or more."
        )
    x, y, w, h = (round(float(side)) for side in box)
    return x, y, w, h


def _filters(filters: Filters) -> Filters:
    sizes = {
        "duration": (filters.min_duration, filters.max_duration),
        "resolution": (filters.min_resolution, filters.max_resolution),
    }
    for name, bounds in sizes.items():
        for bound in bounds:
            if bound is not None and not (_is_number(bound) and bound >= 0):
                raise UsageError(f"{bound!r} is not a {name}. Give a number, 0 or more.")
    since, until = day_of(filters.since), day_of(filters.until)
    ranges: dict[str, tuple[Any, Any]] = {**sizes, "date": (since, until)}
    for name, (low, high) in ranges.items():
        if low is not None and high is not None and low > high:
            raise UsageError(f"No {name} lies from {low} to {high}. Swap the two.")
    folder = filters.folder and absolute(filters.folder)
    return replace(filters, folder=folder, since=since, until=until)


def day_of(day: date | str | None) -> date | None:
    try:
        return None if day is None else datetime.fromisoformat(str(day)).date()
    except ValueError:
        raise UsageError(f"{day!r} is not a date. Write it as 2024-06-30.") from None
