"""Paths as the catalogue keeps them."""

import os
from pathlib import Path

UNDER = "(path = :path OR (path >= :first AND path < :beyond))"
"""An SQL test for a path or anything inside it, which an index can serve. See `under`."""


def absolute(path: str | os.PathLike[str]) -> Path:
    """One spelling for each place. A link to a file keeps its own name, which labels may use."""
    full = Path(path).expanduser().absolute()
    if os.path.isdir(full):
        return Path(os.path.realpath(full))
    return Path(os.path.realpath(full.parent), full.name)


def under(path: Path) -> dict[str, bytes]:
    exact = os.fsencode(path)
    first = os.path.join(exact, b"")
    return {"path": exact, "first": first, "beyond": first[:-1] + bytes([first[-1] + 1])}


def decoded(path: bytes) -> Path:
    return Path(os.fsdecode(path))
