"""What every part of `Library` shares: the store and the encoder."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

import platformdirs

from shotseek.errors import UsageError
from shotseek.store.folder import Store
from shotseek.store.paths import absolute

if TYPE_CHECKING:
    from shotseek.encoder.siglip import Encoder

AnyPath: TypeAlias = str | os.PathLike[str]


def listed(paths: AnyPath | Iterable[AnyPath], *more: AnyPath) -> list[Path]:
    """One path or several, as absolute paths without repeats."""
    given = [paths, *more] if isinstance(paths, str | os.PathLike) else [*paths, *more]
    if any(not os.fspath(path) or "\0" in os.fspath(path) for path in given):
        raise UsageError("A path is empty or malformed. Name a file or a folder.")
    return list(dict.fromkeys(map(absolute, given)))


class Base:
    def __init__(self, folder: AnyPath | None = None, *, model: AnyPath | None = None) -> None:
        """Open a library, making it if need be.

        `folder` defaults to SHOTSEEK_LIBRARY, then to the user's data folder. `model` is a folder
        of SigLIP weights; it defaults to SHOTSEEK_MODEL, then to one download from the model hub.
        """
        default = platformdirs.user_data_path("shotseek", appauthor=False) / "library"
        self._store = Store(folder or os.environ.get("SHOTSEEK_LIBRARY") or default)
        named = model or os.environ.get("SHOTSEEK_MODEL")
        self._model = Path(named).expanduser().absolute() if named else None
        self._loaded: Encoder | None = None

    @property
    def folder(self) -> Path:
        return self._store.folder

    def close(self) -> None:
        self._store.close()
        self._loaded = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _encoder(self, fetching: Callable[[str], None] | None = None) -> Encoder:
        """Raises ModelMissing. Only a caller that listens for slow steps starts a download."""
        from shotseek.encoder.siglip import Encoder

        if self._loaded is None:
            self._loaded = Encoder.load(self._model, fetching, download=fetching is not None)
        return self._loaded
