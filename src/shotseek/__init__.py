"""Find shots by words, pictures or objects, and learn which moments earn a tag."""

from importlib import import_module
from typing import TYPE_CHECKING

from shotseek.errors import LibraryBusy, ModelMissing, ShotseekError, UsageError

if TYPE_CHECKING:
    from shotseek.library import Library
    from shotseek.library.shots import shots

__all__ = ["Library", "LibraryBusy", "ModelMissing", "ShotseekError", "UsageError", "shots"]

_LAZY = {"Library": "shotseek.library", "shots": "shotseek.library.shots"}


def __getattr__(name: str) -> object:
    # The command and the decoding processes import this package, and must start quickly.
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
