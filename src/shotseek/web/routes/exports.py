"""Exports of a search, of tags, of a trace or of the bin."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from shotseek.errors import ShotseekError, UsageError
from shotseek.values.selects import Select
from shotseek.web.context import Context, Shared
from shotseek.web.queries import Id, Name, Search
from shotseek.web.routes.trace import stored_trace

router = APIRouter(tags=["exports"])


class Order(BaseModel):
    """Give one of `query`, `tags`, `trace` and `selects`."""

    format: Literal["csv", "xlsx", "json", "otio", "edl", "xml", "mp4", "html"]
    query: Search | None = None
    limit: int = Field(100, ge=1, le=10_000, description="How many of the query's hits.")
    tags: bool = False
    only: Name | None = Field(None, description="With `tags`, just this one.")
    trace: Id | None = None
    selects: bool = False
    handles: float = Field(0, ge=0, le=3600, description="Seconds to add on each side.")


@dataclass(frozen=True)
class Export:
    id: str
    name: str
    notes: list[str]
    """What the format could not hold."""


@router.post("/exports")
def export(order: Order, shared: Shared) -> Export:
    """Write an export. `notes` says what the format could not hold."""
    subject, results = _results(order, shared)
    name = f"shotseek-{subject}.{order.format}"
    file = shared.exports.new(name, stored_as=name)
    notes = shared.library.export(
        results, file.path, order.handles, tagged=() if order.tags else None
    )
    if not file.path.exists():
        raise ShotseekError(" ".join(notes))
    return Export(file.id, name, notes)


@router.get("/exports/{export}", response_class=Response)
def download(export: Id, shared: Shared) -> FileResponse:
    """Download one of the latest exports."""
    file = shared.exports[export]
    return FileResponse(file.path, filename=file.name, media_type="application/octet-stream")


def _results(order: Order, shared: Context) -> tuple[str, Sequence[Any]]:
    library = shared.library
    if order.query is not None:
        return "search", library.find(order.query.query(library), limit=order.limit)
    if order.tags:
        return "tags", library.tag(only=order.only)
    if order.trace is not None:
        return "trace", stored_trace(shared, order.trace).matches
    if order.selects:
        return "selects", [
            Select(one.path, one.start, one.end, one.note, one.video) for one in library.selects()
        ]
    raise UsageError("The export names nothing. Give one of query, tags, trace and selects.")
