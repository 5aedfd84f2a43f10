"""Keyframes, video and relevance curves. Everything is named by id, never by path."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Response
from fastapi.responses import FileResponse

from shotseek.errors import ShotseekError, UsageError
from shotseek.values.page import Curve, MomentOutline, VideoPlace
from shotseek.web.context import Context, Shared
from shotseek.web.conversions import Converted
from shotseek.web.queries import Id, Search, Seconds

router = APIRouter(tags=["player"])

LONGEST_PIECE = 30
_BROWSER_CODECS = ("h264", "vp8", "vp9", "av1")
_BROWSER_TYPES = {
    ".mp4": "video/mp4",
    ".m4v": "video/mp4",
    ".mov": "video/mp4",
    ".webm": "video/webm",
}


@dataclass(frozen=True)
class Media:
    id: str
    path: Path
    online: bool
    direct: bool
    """Whether a browser is likely to play the file itself."""
    width: int
    height: int
    duration: float
    rate: float
    codec: str
    timecode: str | None
    moments: list[MomentOutline]


def describe(media: str, place: VideoPlace, moments: list[MomentOutline]) -> Media:
    info = place.info
    direct = info.codec in _BROWSER_CODECS and place.path.suffix.lower() in _BROWSER_TYPES
    shape = (info.width, info.height, info.duration, float(info.rate))
    return Media(
        media, place.path, place.online, direct, *shape, info.codec, info.timecode, moments
    )


@router.get("/moments/{hit}/keyframe", response_class=Response)
def keyframe(hit: Id, shared: Shared) -> Response:
    """The stored JPEG of the moment that covers VIDEO@SECONDS. It needs no source file."""
    headers = {"Cache-Control": "private, max-age=3600"}
    return Response(shared.library.keyframe(hit), headers=headers, media_type="image/jpeg")


@router.get("/media/{media}")
def media(media: Id, shared: Shared) -> Media:
    """A video, with its moments and their shots."""
    return describe(media, shared.library.place(media), shared.library.moments(media))


@router.get("/media/{media}/file", response_class=Response)
def file(media: Id, shared: Shared) -> FileResponse:
    """The file as it is, with range requests."""
    path = _online(shared, media)
    kind = _BROWSER_TYPES.get(path.suffix.lower(), "application/octet-stream")
    return FileResponse(path, media_type=kind, headers={"Cache-Control": "no-store"})


@router.get("/media/{media}/piece", response_class=Response)
def piece(media: Id, start: Seconds, end: Seconds, shared: Shared) -> Converted:
    """Up to 30 seconds as fragmented MP4 with H.264 and AAC, sent while it is converted."""
    if not 0 < end - start <= LONGEST_PIECE:
        raise UsageError(f"A piece lasts up to {LONGEST_PIECE} s. Give a nearer, later end.")
    return Converted(shared.conversions, media, _online(shared, media), "video/mp4", start, end)


@router.get("/media/{media}/frame", response_class=Response)
def frame(media: Id, time: Seconds, shared: Shared) -> Response:
    """The frame on screen at a time, as a JPEG. Offline, its moment's keyframe stands in."""
    place = shared.library.place(media)
    if not place.online:
        return keyframe(f"{media}@{time}", shared)
    return Converted(shared.conversions, media, place.path, "image/jpeg", time)


@router.post("/curves")
def curves(
    video: Annotated[Id, Body()], shared: Shared, query: Search | None = None
) -> list[Curve]:
    """Relevance over time, from 0 to 1: for the query, whose `tag` is null, and for each tag."""
    return shared.library.curves(video, query.query(shared.library) if query else None)


def _online(shared: Context, media: str) -> Path:
    if media in shared.traces:
        return shared.uploads[media].path
    place = shared.library.place(media)
    if not place.online:
        raise ShotseekError(f"{place.path} is offline. Connect its drive.")
    return place.path
