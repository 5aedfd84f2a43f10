"""Folders, progress, and the state of each file."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Query

from shotseek.errors import ShotseekError
from shotseek.media.suffixes import VIDEO_SUFFIXES
from shotseek.values.page import Totals
from shotseek.values.videos import State, VideoStatus
from shotseek.web.context import LIMITS, Limits, Shared
from shotseek.web.indexer import Activity, existing
from shotseek.web.queries import PathText
from shotseek.web.routes.search import Folder

router = APIRouter(tags=["library"])

_URGENCY = ("failed", "partial", "skipped", "offline", "ready")
Place = Annotated[PathText, Body(embed=True, min_length=1)]


@dataclass(frozen=True)
class Status:
    summary: Totals
    indexing: Activity
    folders: list[Path]
    limits: Limits


@dataclass(frozen=True)
class Files:
    files: list[VideoStatus]
    total: int
    counts: dict[str, int]


@dataclass(frozen=True)
class Listing:
    path: Path
    parent: Path
    folders: list[Folder]
    videos: int


@router.get("/status")
def status(shared: Shared) -> Status:
    """Totals, the progress of indexing, the folders, and the limits on uploads."""
    # Read first, so that "idle" never comes with totals from before the end.
    activity = shared.indexer.activity
    return Status(shared.library.totals(), activity, shared.library.folders(), LIMITS)


@router.get("/files")
def files(
    shared: Shared,
    state: State | None = None,
    name: PathText = "",
    limit: Annotated[int, Query(ge=1)] = 100,
) -> Files:
    """Each file's state and reason, with those that need attention first."""
    everything = shared.library.videos()
    wanted = [
        video
        for video in everything
        if state in (None, video.state) and name.casefold() in str(video.path).casefold()
    ]
    wanted.sort(key=lambda video: _URGENCY.index(video.state))
    return Files(wanted[:limit], len(wanted), Counter(video.state for video in everything))


@router.get("/disk")
def list_folder(folder: PathText = "") -> Listing:
    """The folders inside one, to choose from. By default, those in the home folder."""
    path = existing(folder or Path.home())
    try:
        with os.scandir(path) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        raise ShotseekError(
            f"{path} cannot be listed: {error.strerror}. Choose another."
        ) from error
    inside = sorted((entry.name for entry in shown if entry.is_dir()), key=str.casefold)
    videos = sum(Path(entry.name).suffix.lower() in VIDEO_SUFFIXES for entry in shown)
    return Listing(path, path.parent, [Folder(path / name, name) for name in inside], videos)


@router.post("/folders", status_code=204)
def add_folder(path: Place, shared: Shared, photos: Annotated[bool, Body()] = False) -> None:
    """Start indexing a folder or a file."""
    shared.indexer.add([existing(path)], photos=photos)


@router.delete("/folders", status_code=204)
def forget_folder(path: Place, shared: Shared) -> None:
    """Take a folder out of the library. Its files are not touched."""
    shared.indexer.forget(Path(path))


@router.post("/indexing/pause", status_code=204)
def pause(shared: Shared) -> None:
    """Pause indexing. Answers once it has stopped."""
    shared.indexer.pause()


@router.post("/indexing/resume", status_code=204)
def resume(shared: Shared) -> None:
    """Carry on indexing, or look for new files."""
    shared.indexer.resume()
