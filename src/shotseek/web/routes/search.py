"""Searching, judging, and saved searches."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from anyio.to_thread import run_sync
from fastapi import APIRouter, Body, Query, Request, Response
from pydantic import BaseModel, Field

from shotseek.values.hits import Hit
from shotseek.values.pictures import Area
from shotseek.web.context import LIMITS, RAW_BODY, Shared
from shotseek.web.queries import MOST_JUDGEMENTS, Id, Name, Search, Subject, area_of

router = APIRouter(tags=["search"])

_LISTED_FOLDERS = 300
Named = Annotated[Name, Body(embed=True)]


class Page(BaseModel):
    query: Search
    offset: int = Field(0, ge=0, lt=10_000)
    limit: int = Field(48, ge=1, le=10_000)


@dataclass(frozen=True)
class Result:
    id: str
    video: str
    path: Path
    start: float
    end: float
    time: float
    score: float
    area: Area | None
    weak: bool


@dataclass(frozen=True)
class Judgement:
    hit: str
    yes: bool


class Changes(BaseModel):
    subject: Subject
    changes: dict[Id, bool | None] = Field(max_length=2 * MOST_JUDGEMENTS)


@dataclass(frozen=True)
class Stored:
    id: str


@dataclass(frozen=True)
class Folder:
    path: Path
    name: str


@dataclass(frozen=True)
class Choices:
    folders: list[Folder]
    tags: list[str]


@router.post("/search")
async def search(page: Page, shared: Shared) -> list[Result]:
    """Hits, best first. A query with nothing to look for lists one moment of each video."""

    def find() -> list[Hit]:
        query = page.query.query(shared.library)
        return shared.library.find(query, limit=page.limit, offset=page.offset)

    return [_result(hit) for hit in await run_sync(find, limiter=shared.searches)]


def _result(hit: Hit) -> Result:
    area = area_of(hit.box, (hit.width, hit.height)) if hit.box else None
    times = (hit.start, hit.end, hit.time)
    return Result(hit.id, hit.video, hit.path, *times, hit.score, area, hit.weak)


@router.get("/filters")
def filters(shared: Shared) -> Choices:
    """Folders and tags to filter by. Of many folders, the outermost are listed."""
    roots = shared.library.folders()
    names = {
        folder: folder.relative_to(root.parent)
        for holder in shared.library.video_folders()
        for root in roots
        if holder.is_relative_to(root)
        for folder in (holder, *holder.parents)
        if folder.is_relative_to(root)
    }
    outermost = sorted(names, key=lambda folder: (len(names[folder].parts), folder))
    folders = [Folder(path, str(names[path])) for path in sorted(outermost[:_LISTED_FOLDERS])]
    return Choices(folders, [learned.tag for learned in shared.library.tags()])


@router.post("/pictures", max_body_size=LIMITS.picture, openapi_extra=RAW_BODY)
async def keep_picture(request: Request, shared: Shared) -> Stored:
    """Keep a picture to search with."""
    return Stored(await run_sync(shared.library.keep_picture, await request.body()))


@router.get("/pictures/{picture}", response_class=Response)
def picture(picture: Id, shared: Shared) -> Response:
    """A kept picture, as a JPEG."""
    return Response(shared.library.kept_picture(picture), media_type="image/jpeg")


@router.get("/judgements")
def judgements(subject: Annotated[Subject, Query()], shared: Shared) -> list[Judgement]:
    """The answers given to a search, oldest first."""
    return [Judgement(*given) for given in shared.library.judgements(subject.key()).items()]


@router.put("/judgements", status_code=204)
def judge(body: Changes, shared: Shared) -> None:
    """Store answers by hit id: true, false, or null to take one back."""
    shared.library.judge(body.subject.key(), body.changes)


@router.get("/searches")
def saved_searches(shared: Shared) -> list[str]:
    """The names of the saved searches."""
    return [saved.name for saved in shared.library.saved_searches()]


@router.put("/searches", status_code=204)
def save_search(name: Named, query: Search, shared: Shared) -> None:
    """Save a search, in place of any with that name."""
    shared.library.save_search(name, query.query(shared.library))


@router.post("/searches/open", response_model_exclude_defaults=True)
def open_search(name: Named, shared: Shared) -> Search:
    """A saved search's query. Its answers join the stored judgements."""
    search = Search.of(shared.library.saved_search(name).query, shared.library)
    saved = dict.fromkeys(search.yes, True) | dict.fromkeys(search.no, False)
    shared.library.judge(search.key(), saved | shared.library.judgements(search.key()))
    return search


@router.delete("/searches", status_code=204)
def delete_search(name: Named, shared: Shared) -> None:
    """Delete a saved search."""
    shared.library.delete_search(name)
