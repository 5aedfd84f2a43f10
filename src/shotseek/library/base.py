"""What every part of `Library` shares: the store and the encoder."""

from __future__ import annotations

import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

import platformdirs

from shotseek.store.folder import Store

if TYPE_CHECKING:
    from shotseek.encoder.siglip import Encoder

AnyPath: TypeAlias = str | os.PathLike[str]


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
        self._loading = threading.Lock()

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

    def _encoder(self, *, download: bool = False) -> Encoder:
        """Raises ModelMissing when the weights are not at hand."""
        from shotseek.encoder.siglip import Encoder

        with self._loading:
            if self._loaded is None:
                self._loaded = Encoder.load(self._model, download=download)
            return self._loaded
