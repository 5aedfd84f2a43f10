"""What the words in a cell mean."""

import re
from functools import lru_cache

from shotseek.tagging.names import folded, tidy


def words(text: str) -> list[str]:
    return text.split()


PLAIN_ANSWERS = frozenset(("0", "1", "yes", "no", "true", "false"))

_YES = words("y yes true t x present ✓ ✔ ✅ ☑ ja oui si sí sim wahr vrai verdadero")
_NO = words("n no false f absent - – nein non não falsch faux falso")
_UNKNOWN = frozenset(("", "?", "na", "n/a", "#n/a", "nan", "null", "unknown", "unsure", "maybe"))
_NO_TAG = frozenset(("none", "nothing", "-", "–", "[]"))
_NUMBER = re.compile(r"\d+([.,]\d+)?(e\+?\d+)?")
_BETWEEN_TAGS = re.compile(r"[;,|\n\uff1b\uff0c\u3001]")
_LIST_MARKS = re.compile(r"""^[\[{]\s*['"]?|['"]?\s*[\]}]$|['"](?=\s*,)|(?<=,)\s*['"]""")


@lru_cache(maxsize=4096)
def says_nothing(cell: str) -> bool:
    return folded(cell) in _UNKNOWN


@lru_cache(maxsize=4096)
def _count_in(cell: str) -> float | None:
    word = folded(cell)
    if _NUMBER.fullmatch(word):
        number = float(word.replace(",", "."))
        return number if number.is_integer() else None
    return 1 if word in _YES else 0 if word in _NO else None


def answer_in(cell: str) -> bool | None:
    """Yes or no, where a count above zero is yes. None for any other text."""
    count = _count_in(cell)
    return None if count is None else count > 0


def is_tick(cell: str) -> bool:
    """Yes or no, and not a count, which might as well be a number of any other kind."""
    return _count_in(cell) in (0, 1)


@lru_cache(maxsize=4096)
def tags_in(cell: str) -> tuple[str, ...]:
    if cell.startswith(("[", "{")) and cell.endswith(("]", "}")):
        cell = _LIST_MARKS.sub("", cell)
    names = (tidy(part) for part in _BETWEEN_TAGS.split(cell))
    return tuple(name for name in names if not says_nothing(name) and not means_no_tag(name))


def means_no_tag(name: str) -> bool:
    return folded(name) in _NO_TAG
