"""Where an export may go, and how it gets there whole."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from shotseek.errors import ShotseekError, UsageError

TABLES = (".csv", ".xlsx", ".json")
SUFFIXES = (*TABLES, ".otio", ".edl", ".xml", ".mp4", ".html")


def check_target(file: str | os.PathLike[str], sources: Iterable[Path] = ()) -> Path:
    """The absolute path, if an export can be written there and replaces no source."""
    target = Path(file).expanduser().absolute()
    if target.suffix.lower() not in SUFFIXES:
        raise UsageError(f"{target} names no format. End it in one of {' '.join(SUFFIXES)}.")
    if not os.path.isdir(target.parent):
        raise ShotseekError(f"There is no folder {target.parent}. Make it, or export elsewhere.")
    if not os.path.exists(target):
        return target
    if not target.is_file():
        raise ShotseekError(f"{target} is not a file. Choose another name.")
    if any(_same(target, source) for source in sources) or _is_footage(target):
        raise ShotseekError(
            f"{target} is a source, or may be one, and is never replaced. Choose another name."
        )
    return target


def _same(target: Path, source: Path) -> bool:
    with suppress(OSError):
        return target.samefile(source)
    return False


def _is_footage(target: Path) -> bool:
    """Any video but an earlier export may be somebody's only copy."""
    if target.suffix.lower() != ".mp4" or not target.stat().st_size:
        return False
    from shotseek.media.reel import is_reel

    return not is_reel(target)


@contextmanager
def drafted(target: Path) -> Iterator[Path]:
    """A hidden file beside the target, which takes the target's place if all goes well."""
    draft = target.with_name(f".shotseek-{secrets.token_hex(4)}.part")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    except OSError as error:
        raise ShotseekError(
            f"{target} cannot be written: {error.strerror}. Close it in other programs, check "
            "the disk, or export elsewhere."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
