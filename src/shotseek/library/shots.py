"""Shots of files, which need no library."""

from collections.abc import Iterable

from shotseek.indexing.shots import find_shots
from shotseek.library.base import AnyPath, listed
from shotseek.values.videos import Shot


def shots(
    paths: AnyPath | Iterable[AnyPath], *more: AnyPath, workers: int | None = None
) -> list[Shot]:
    """The shots of each video, in order. Raises at the first file that cannot be read."""
    found = []
    for file in find_shots(listed(paths, *more), workers):
        if file.error:
            raise file.error
        found += file.shots
    return found
