"""A search as the page's address spells it, to and from the library's `Query`."""

import json
from datetime import date
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from shotseek.library import Library
from shotseek.values.hits import Example, Filters, Query, VideoFrame
from shotseek.values.pictures import Area, Box

MOST_JUDGEMENTS = 5000

Id = Annotated[str, Field(max_length=100)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
PathText = Annotated[str, Field(max_length=4096, pattern=r"^[^\x00]*$")]
Seconds = Annotated[float, Field(ge=0, le=1e7)]
_FRACTION = r"(0(\.\d+)?|1)"


class Subject(BaseModel):
    """What is searched for. Judgements belong to this, whatever the filters."""

    model_config = ConfigDict(extra="forbid")

    words: str | None = Field(None, max_length=1000)
    like: Id | None = Field(None, description="A moment's id.")
    picture: Id | None = Field(None, description="An id from POST /api/pictures.")
    video: Id | None = Field(None, description="With `at`, any frame of this video.")
    at: Seconds | None = None
    area: str | None = Field(
        None,
        max_length=100,
        pattern=rf"^{_FRACTION}(,{_FRACTION}){{3}}$",
        description="x,y,width,height as fractions of the example.",
    )

    def key(self) -> str:
        fields = self.model_dump(include=set(Subject.model_fields), exclude_none=True)
        return json.dumps(fields, sort_keys=True)


class Search(Subject):
    folder: PathText | None = None
    tag: Name | None = None
    since: date | None = None
    until: date | None = None
    min_duration: Seconds | None = None
    max_duration: Seconds | None = None
    min_resolution: int | None = Field(None, ge=0, le=100_000)
    max_resolution: int | None = Field(None, ge=0, le=100_000)
    per_video: bool = False
    yes: list[Id] = Field([], max_length=MOST_JUDGEMENTS)
    no: list[Id] = Field([], max_length=MOST_JUDGEMENTS)

    def query(self, library: Library) -> Query:
        like: Example | None = self.like
        if self.picture:
            like = library.kept_picture(self.picture)
        elif self.video:
            like = VideoFrame(self.video, self.at or 0)
        box = _box(self.area, _size(library, like)) if self.area and like else None
        bounds = self.model_dump(include=set(vars(Filters())) - {"folder"})
        filters = Filters(folder=Path(self.folder) if self.folder else None, **bounds)
        return Query(self.words, like, box, (*self.yes,), (*self.no,), filters, self.per_video)

    @classmethod
    def of(cls, query: Query, library: Library) -> Self:
        folder = query.filters.folder
        fields = vars(query.filters) | {"folder": folder and str(folder)}
        match query.like:
            case str(hit):
                fields["like"] = hit
            case bytes(file):
                fields["picture"] = library.keep_picture(file)
            case VideoFrame(video, time):
                fields |= {"video": video, "at": time}
        if query.box and query.like:
            area = area_of(query.box, _size(library, query.like))
            fields["area"] = ",".join(f"{min(max(part, 0), 0.9999):.4f}" for part in area)
        rest = {name: getattr(query, name) for name in ("words", "per_video", "yes", "no")}
        return cls.model_validate(fields | rest)


def area_of(box: Box, size: tuple[int, int]) -> Area:
    (x, y, width, height), (across, down) = box, size
    return x / across, y / down, width / across, height / down


def _box(area: str, size: tuple[int, int]) -> Box:
    x, y, width, height = (
        round(float(part) * side) for part, side in zip(area.split(","), size * 2, strict=True)
    )
    return x, y, max(width, 1), max(height, 1)


def _size(library: Library, example: Example) -> tuple[int, int]:
    if isinstance(example, bytes):
        from shotseek.media.stills import read_still_header

        return read_still_header(example)[0]
    video = example.video if isinstance(example, VideoFrame) else str(example).partition("@")[0]
    info = library.place(video).info
    return info.width, info.height
