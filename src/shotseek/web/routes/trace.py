"""Where an uploaded still or edit came from."""

from dataclasses import dataclass
from pathlib import Path

from anyio.to_thread import run_sync
from fastapi import APIRouter, Request

from shotseek.errors import NotFound, ShotseekError
from shotseek.values.page import VideoPlace
from shotseek.values.traces import Match
from shotseek.web.context import LIMITS, RAW_BODY, Context, Shared, Trace
from shotseek.web.queries import Id, PathText
from shotseek.web.routes.player import Media, describe
from shotseek.web.scratch import ScratchFile

router = APIRouter(tags=["trace"])


@dataclass(frozen=True)
class Traced:
    id: str
    name: str
    matches: list[Match]
    clip: Media | None
    """An uploaded video, which /api/media/ID/piece plays."""
    picture: str | None
    """An uploaded still, which /api/pictures/ID shows."""


@router.post("/traces", max_body_size=LIMITS.video, openapi_extra=RAW_BODY)
async def trace(name: PathText, request: Request, shared: Shared) -> Traced:
    """Trace a still or a video. No matches means that its source is not in the library."""
    file = await shared.uploads.receive(name, request.stream())
    try:
        found = await run_sync(_trace, shared, file)
    except ShotseekError as error:
        raise type(error)(str(error).replace(str(file.path), name)) from error
    kept = {upload: one for upload, one in shared.traces.items() if upload in shared.uploads}
    shared.traces = kept | {file.id: found}
    return traced(file.id, shared)


def _trace(shared: Context, file: ScratchFile) -> Trace:
    from shotseek.media.info import read_info

    matches = shared.library.trace(file.path)
    if not matches:
        return Trace(matches, None, None)
    if matches[0].query_end == 0:
        return Trace(matches, None, shared.library.keep_picture(file.path.read_bytes()))
    return Trace(matches, VideoPlace(Path(file.name), True, read_info(file.path)), None)


@router.get("/traces/{upload}")
def traced(upload: Id, shared: Shared) -> Traced:
    """One of the latest traces again."""
    name, found = shared.uploads[upload].name, stored_trace(shared, upload)
    clip = describe(upload, found.clip, []) if found.clip else None
    return Traced(upload, name, found.matches, clip, found.picture)


def stored_trace(shared: Context, upload: str) -> Trace:
    if upload not in shared.traces:
        raise NotFound("That trace is no longer kept. Choose the file again.")
    return shared.traces[upload]
