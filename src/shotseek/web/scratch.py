"""Uploads and exports, kept in a temporary folder until newer ones take their place."""

import secrets
import shutil
import threading
from collections.abc import AsyncIterable
from dataclasses import dataclass
from pathlib import Path

import anyio

from shotseek.errors import NotFound

KEPT_FILES = 6


@dataclass(frozen=True)
class ScratchFile:
    id: str
    path: Path
    name: str
    """What the viewer calls it. It is never part of the path."""


class Scratch:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._files: dict[str, ScratchFile] = {}
        self._lock = threading.Lock()

    def __contains__(self, file_id: str) -> bool:
        return file_id in self._files

    def __getitem__(self, file_id: str) -> ScratchFile:
        try:
            return self._files[file_id]
        except KeyError:
            raise NotFound(
                "That file is no longer kept, as the server holds only recent ones. Start again."
            ) from None

    def new(self, name: str, stored_as: str = "upload") -> ScratchFile:
        file_id = f"file-{secrets.token_hex(8)}"
        file = ScratchFile(file_id, self._folder / file_id / stored_as, name)
        file.path.parent.mkdir(parents=True)
        with self._lock:
            self._files[file_id] = file
            for old in list(self._files)[:-KEPT_FILES]:
                # On Windows a file that is being sent stays until the whole folder goes.
                shutil.rmtree(self._files.pop(old).path.parent, ignore_errors=True)
        return file

    async def receive(self, name: str, body: AsyncIterable[bytes]) -> ScratchFile:
        file = self.new(name)
        async with await anyio.open_file(file.path, "wb") as stored:
            async for chunk in body:
                await stored.write(chunk)
        return file
