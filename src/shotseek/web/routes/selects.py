"""The bin of selects."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel, Field

from shotseek.values.page import BinEntry
from shotseek.web.context import Shared
from shotseek.web.queries import Id, Seconds

router = APIRouter(tags=["selects"])

Number = Annotated[int, Field(ge=0, lt=2**53)]
Numbers = Annotated[list[Number], Body()]


class Stretch(BaseModel):
    start: Seconds
    end: Seconds
    note: str = Field("", max_length=1000)


class NewSelect(Stretch):
    video: Id


@dataclass(frozen=True)
class Added:
    id: int


@router.get("/selects")
def selects(shared: Shared) -> list[BinEntry]:
    """The bin, in order."""
    return shared.library.selects()


@router.post("/selects")
def add_select(select: NewSelect, shared: Shared) -> Added:
    """Add a stretch of a video to the end of the bin."""
    return Added(shared.library.add_select(select.video, select.start, select.end, select.note))


@router.delete("/selects", status_code=204)
def remove_selects(ids: Numbers, shared: Shared) -> None:
    """Remove selects by id."""
    shared.library.remove_selects(ids)


@router.put("/selects/order", status_code=204)
def arrange_selects(ids: Numbers, shared: Shared) -> None:
    """Put the bin in this order."""
    shared.library.arrange_selects(ids)


@router.put("/selects/{select}", status_code=204)
def change_select(select: Number, stretch: Stretch, shared: Shared) -> None:
    """Move a select's in and out points, or change its note."""
    shared.library.change_select(select, stretch.start, stretch.end, stretch.note)
