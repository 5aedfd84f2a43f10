"""The names of tags, which people spell in several ways."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from shotseek.errors import UsageError

MAX_TAGS = 1000
MAX_TAG_LENGTH = 200

_UNPRINTABLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]")


def tidy(text: str) -> str:
    """On one line, with single spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text)).split())


def folded(text: str) -> str:
    """The same for every spelling of a name."""
    plain = unicodedata.normalize("NFKC", tidy(text)).casefold()
    return plain.rstrip(".") or plain


def checked_tag(text: str) -> str:
    name = tidy(text)
    if not 0 < len(name) <= MAX_TAG_LENGTH:
        raise UsageError(f"A tag needs a name of 1 to {MAX_TAG_LENGTH} characters.")
    return name


def find_tag(text: str, tags: Iterable[str]) -> str:
    """The tag that `text` is a spelling of."""
    known = {folded(tag): tag for tag in tags}
    if folded(text) in known:
        return known[folded(text)]
    remedy = f"Choose from {listed(sorted(known.values()))}." if known else "Learn some tags first."
    raise UsageError(f'There is no tag "{tidy(text)[:MAX_TAG_LENGTH]}". {remedy}')


def listed(names: Iterable[str], most: int = 12) -> str:
    every = list(names)
    rest = f" and {len(every) - most} more" if len(every) > most else ""
    return ", ".join(f'"{name}"' for name in every[:most]) + rest


class Spellings:
    """Gives each name the spelling that comes first in `known`, or else was met first."""

    def __init__(self, known: Sequence[str] = ()) -> None:
        self._first = {folded(name): tidy(name) for name in reversed(known)}
        self._met: dict[str, str] = {}

    def __call__(self, text: str) -> str:
        if text not in self._met:
            self._met[text] = self._first.setdefault(folded(text), tidy(text))
        return self._met[text]

    @property
    def merged(self) -> dict[str, str]:
        return {tidy(text): name for text, name in self._met.items() if tidy(text) != name}
