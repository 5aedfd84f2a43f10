"""Label tables, learning, thresholds and review."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body, Query, Request
from pydantic import BaseModel

from shotseek.values.tags import ClipTag, LabelOptions, LabelReport, LearnedTag, OperatingPoint
from shotseek.web.context import LIMITS, RAW_BODY, Context, Shared
from shotseek.web.queries import Id, Name, PathText, Search
from shotseek.web.routes.search import Stored

router = APIRouter(tags=["tags"])

Tag = Annotated[Name, Body(embed=True)]


class Table(BaseModel):
    table: Id
    path_column: Name | None = None
    tag_column: Name | None = None
    group_column: Name | None = None
    partial: bool = False


@dataclass(frozen=True)
class Clips:
    total: int
    clips: list[ClipTag]


@router.get("/tags")
def tags(shared: Shared) -> list[LearnedTag]:
    """Every tag, with its held-out figures."""
    return shared.library.tags()


@router.delete("/tags", status_code=204)
def delete_tag(tag: Tag, shared: Shared) -> None:
    """Delete a tag and its answers."""
    shared.library.delete_tag(tag)


@router.post("/tables", max_body_size=LIMITS.table, openapi_extra=RAW_BODY)
async def upload_table(name: PathText, request: Request, shared: Shared) -> Stored:
    """Upload a label table. The suffix of `name` tells its format."""
    return Stored((await shared.uploads.receive(name, request.stream())).id)


@router.post("/tags/preview")
def preview_labels(table: Table, shared: Shared) -> LabelReport:
    """How an uploaded table would be understood. Nothing is stored."""
    return _read(shared, table, keep=False)


@router.post("/tags/labels")
def apply_labels(table: Table, shared: Shared) -> LabelReport:
    """Store an uploaded table's answers, without learning."""
    return _read(shared, table, keep=True)


def _read(shared: Context, table: Table, *, keep: bool) -> LabelReport:
    file = shared.uploads[table.table]
    options = LabelOptions(**table.model_dump(exclude={"table"}))
    return shared.library.read_labels(file.name, options, data=file.path.read_bytes(), keep=keep)


@router.post("/tags/learn")
def learn(shared: Shared) -> list[LearnedTag]:
    """Learn from every stored answer."""
    return shared.library.learn()


@router.post("/tags/from-search", status_code=204)
def label_from_search(tag: Tag, query: Search, shared: Shared) -> None:
    """Turn a search's yeses and noes into answers for a tag."""
    shared.library.label_from_search(query.query(shared.library), tag)


@router.put("/tags/answer", status_code=204)
def answer(
    tag: Tag,
    clip: Annotated[Id, Body(description="A video's id, or a moment's.")],
    shared: Shared,
    present: Annotated[bool | None, Body()] = None,
) -> None:
    """Say that a clip has a tag or lacks it. Null takes the answer back."""
    shared.library.answer(clip, tag, present)


@router.get("/tags/points")
def operating_points(tag: Name, shared: Shared) -> list[OperatingPoint]:
    """Held-out precision and recall, by rising threshold."""
    return shared.library.operating_points(tag)


@router.put("/tags/threshold")
def set_threshold(
    tag: Tag, shared: Shared, threshold: Annotated[float | None, Body(ge=0, le=1)] = None
) -> LearnedTag:
    """Move a tag's threshold. Null returns to the learned one."""
    return shared.library.set_threshold(tag, threshold)


@router.get("/tags/uncertain")
def uncertain(tag: Name, shared: Shared) -> list[ClipTag]:
    """Clips that nobody has answered for, least certain first."""
    return shared.library.uncertain(tag)


@router.get("/tags/clips")
def tagged_clips(
    tag: Name,
    shared: Shared,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 48,
) -> Clips:
    """The clips that have a tag: the model's finds by falling probability, then people's."""
    clips = shared.library.tag(only=tag, moments=1)
    clips.sort(key=lambda clip: (clip.source == "person", -clip.score))
    return Clips(len(clips), clips[offset : offset + limit])
