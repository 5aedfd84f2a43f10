"""Which indexed file a written path means."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from shotseek.tagging.names import listed

Parts = tuple[str, ...]

_ROOTED = re.compile(r"[\\/]|[A-Za-z]:|file:")


def parts_of(written: str) -> Parts:
    """A path from any system, with letter case and the form of accents set aside."""
    if written.startswith("file:"):
        written = unquote(written.removeprefix("file:"))
    plain = unicodedata.normalize("NFC", written.strip('"')).casefold().replace("\\", "/")
    return tuple(part for part in plain.split("/") if part not in ("", ".", ".."))


@dataclass(frozen=True)
class _Guess:
    """A file whose path ends as a written path does."""

    path: Path
    depth: int
    leftover: Parts
    """The written folders before the part that agrees."""


class Files:
    """The indexed files, looked up by the ends of their paths."""

    def __init__(self, videos: Mapping[Path, Sequence[str]]) -> None:
        self.videos = videos
        """The ids of the videos that each path has held, latest first."""
        self._exact = {str(path): path for path in videos}
        self._named: dict[str, list[Path]] = defaultdict(list)
        for text, path in self._exact.items():
            name = unicodedata.normalize("NFC", os.path.basename(text)).casefold()
            name = name.rpartition("\\")[2]
            for key in {name, os.path.splitext(name)[0]}:
                self._named[key].append(path)
        self._endings: dict[str, dict[Parts, list[Path]]] = {}

    def has_name(self, written: str) -> bool:
        parts = parts_of(written)
        return bool(parts) and parts[-1] in self._named

    def match(self, names: Iterable[str], base: Path | None) -> dict[str, Path | str]:
        """For each written path its file, or else why it has none."""
        found: dict[str, Path | str] = {}
        guesses: dict[str, _Guess] = {}
        for written in dict.fromkeys(names):
            outcome = self._local(written, base) or self._by_ending(written)
            if isinstance(outcome, _Guess):
                guesses[written] = outcome
            else:
                found[written] = outcome
        doubtful = _doubtful(guesses, found)
        for written, guess in guesses.items():
            found[written] = guess.path
            if written in doubtful:
                found[written] = (
                    f"matches no indexed video, as {guess.path} lies in another folder. "
                    "Index it, or give --root."
                )
        return found

    def _local(self, written: str, base: Path | None) -> Path | str | None:
        here = os.path.normpath(os.path.join(base or "", written.replace("\\", os.sep)))
        if here in self._exact:
            return self._exact[here]
        if not os.path.isabs(here) or not os.path.isfile(here):
            return None
        real = os.path.realpath(here)
        if real in self._exact:
            return self._exact[real]
        # It may still be a copy or a link of an indexed file, but it is not a mere namesake.
        size = os.path.getsize(here)
        namesakes = self._named.get(parts_of(written)[-1], ())
        if any(os.path.isfile(path) and os.path.getsize(path) == size for path in namesakes):
            return None
        return "is not in the library. Index it first."

    def _by_ending(self, written: str) -> _Guess | str:
        parts = parts_of(written)
        if not parts or parts[-1] not in self._named:
            return "matches no indexed video. Check the name, or index it first."
        endings, folders = self._folder_endings(parts[-1]), parts[:-1]
        split = next(at for at in range(len(parts)) if folders[at:] in endings)
        paths = endings[folders[split:]]
        if len({self.videos[path][0] for path in paths}) > 1:
            shown = listed(_told_apart(paths), most=4)
            return f"matches {len(paths)} videos ({shown}). Add the folder to the name."
        return _Guess(paths[0], len(parts) - split, folders[:split])

    def _folder_endings(self, name: str) -> dict[Parts, list[Path]]:
        if name not in self._endings:
            endings = self._endings[name] = defaultdict(list)
            for path in self._named[name]:
                folders = parts_of(str(path))[:-1]
                for at in range(len(folders) + 1):
                    endings[folders[at:]].append(path)
        return self._endings[name]


def _told_apart(paths: Sequence[Path]) -> list[str]:
    levels = zip(*(path.parts for path in paths), strict=False)
    shared = next((at for at, names in enumerate(levels) if len(set(names)) > 1), 0)
    return [Path(*path.parts[shared:]).as_posix() for path in paths]


def _doubtful(guesses: Mapping[str, _Guess], found: Mapping[str, Path | str]) -> set[str]:
    """Guesses that are probably namesakes: cameras give the same names on every card.

    Rows that agree with the library folder by folder show where the table's tree begins. A row
    that parts from the library below that point names another file.
    """
    tops = {guess.leftover for guess in guesses.values() if guess.depth > 1}
    if any(
        isinstance(path, Path) and parts_of(written)[1:] and not _ROOTED.match(written)
        for written, path in found.items()
    ):
        tops.add(())
    claims: dict[Path, set[Parts]] = defaultdict(set)
    doubtful = set()
    for written, guess in guesses.items():
        first = 1 if _ROOTED.match(written) else 0
        if any(guess.leftover[:at] in tops for at in range(first, len(guess.leftover))):
            doubtful.add(written)
        elif guess.leftover:
            claims[guess.path].add(guess.leftover)
    return doubtful | {
        written
        for written, guess in guesses.items()
        if guess.leftover not in tops and guess.leftover and len(claims[guess.path]) > 1
    }
