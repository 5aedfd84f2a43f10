"""Finds the files to index."""

import errno
import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from stat import S_ISREG

from shotseek.media.suffixes import (
    AUDIO_SUFFIXES,
    PHOTO_SUFFIXES,
    UNDECODABLE_SUFFIXES,
    VIDEO_SUFFIXES,
)
from shotseek.store.format import MARKER

_LITTER_FOLDERS = {
    b"$recycle.bin",
    b"system volume information",
    b"@eadir",
    b"#recycle",
    b"__macosx",
    b".appledouble",
    b".spotlight-v100",
    b".fseventsd",
    b".git",
    b"node_modules",
}
# A library marks itself; caches do so by the Cache Directory Tagging convention.
_KEEP_OUT = (os.fsencode(MARKER), b"CACHEDIR.TAG")


def walk(
    root: Path,
    *,
    photos: bool,
    excluded: Collection[bytes],
    unreadable: Callable[[bytes, OSError], None],
) -> Iterator[tuple[bytes, os.stat_result]]:
    """Each file under `root` that may hold pictures. A named file is given whatever its suffix.

    Paths are bytes, as the catalogue keeps them, since this runs for every file of a drive.
    """
    top = os.fsencode(root)
    if not os.path.isdir(top):
        try:
            stat = os.stat(top)
            if not S_ISREG(stat.st_mode):
                raise OSError(errno.EINVAL, "It is neither a file nor a folder")
        except OSError as error:
            unreadable(top, error)
        else:
            yield top, stat
        return
    suffixes = {*VIDEO_SUFFIXES, *AUDIO_SUFFIXES, *UNDECODABLE_SUFFIXES}
    wanted = {suffix.encode() for suffix in suffixes | set(PHOTO_SUFFIXES if photos else ())}
    seen = {top}
    folders = [top]
    while folders:
        folder = folders.pop()
        if any(os.path.exists(os.path.join(folder, mark)) for mark in _KEEP_OUT):
            continue
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            unreadable(folder, error)
            continue
        for entry in entries:
            name = entry.name.lower()
            try:
                if name[name.rfind(b".") :] in wanted and entry.is_file():
                    if not name.startswith(b"._") and entry.path not in excluded:
                        yield entry.path, entry.stat()
                elif _is_folder(entry) and _may_hold_footage(name):
                    real = os.path.realpath(entry) if entry.is_symlink() else entry.path
                    leads_up = top.startswith(os.path.join(real, b""))
                    if real not in seen and real not in excluded and not leads_up:
                        seen.add(real)
                        folders.append(real)
            except OSError as error:
                unreadable(entry.path, error)


def _may_hold_footage(name: bytes) -> bool:
    return name not in _LITTER_FOLDERS and not name.startswith(b".trash")


def _is_folder(entry: os.DirEntry[bytes]) -> bool:
    # `is_dir` needs no system call, but raises on a link that points at itself.
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
