"""What is asked of a search, and what it answers."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import TypeAlias

from shotseek.values.pictures import Box


@dataclass(frozen=True)
class FileFrame:
    """A still on disk, or the frame of a video file at `time` (its middle when None)."""

    path: Path
    time: float | None = None


@dataclass(frozen=True)
class VideoFrame:
    """Any frame of a video in the library. Offline, the keyframe of that moment stands in."""

    video: str
    time: float


Example: TypeAlias = str | bytes | FileFrame | VideoFrame
"""A picture to search with. A string is a hit's id and never a path; bytes are a picture file."""


@dataclass(frozen=True)
class Filters:
    """Which videos a search may return. Every bound is inclusive."""

    folder: Path | None = None
    tag: str | None = None
    since: date | None = None
    """Of recording. A video that states no date passes no date filter."""
    until: date | None = None
    min_duration: float | None = None
    max_duration: float | None = None
    min_resolution: int | None = None
    """Pixels on the shorter side, so that 1080 means full HD whichever way it was held."""
    max_resolution: int | None = None


@dataclass(frozen=True)
class Query:
    words: str | None = None
    like: Example | None = None
    box: Box | None = None
    """In pixels of `like` as displayed. For a hit, that is its `width` by `height`."""
    yes: tuple[str, ...] = ()
    """Ids of hits judged right."""
    no: tuple[str, ...] = ()
    """Ids of hits judged wrong. They are not returned again."""
    filters: Filters = Filters()
    per_video: bool = False

    @property
    def is_empty(self) -> bool:
        """Whether it looks for nothing, whatever its filters."""
        return not self.words and self.like is None and not self.yes

    def amended(self, changes: "Query") -> "Query":
        """This query with whatever `changes` states. A new judgement overrules an old one."""
        stated = {name: value for name, value in vars(changes.filters).items() if value is not None}
        same_picture = changes.like is None
        return Query(
            changes.words or self.words,
            self.like if same_picture else changes.like,
            self.box if same_picture and changes.box is None else changes.box,
            tuple(hit for hit in dict.fromkeys(self.yes + changes.yes) if hit not in changes.no),
            tuple(hit for hit in dict.fromkeys(self.no + changes.no) if hit not in changes.yes),
            replace(self.filters, **stated),
            self.per_video or changes.per_video,
        )


@dataclass(frozen=True)
class Hit:
    """A run of matching moments within one shot. `id` and `time` name the best of them."""

    id: str
    path: Path
    start: float
    end: float
    time: float
    score: float
    video: str
    """The id of the video."""
    width: int
    height: int
    box: Box | None = None
    """Where the object was found, for a query with a box."""
    weak: bool = False
    """True when this is only among the nearest, and probably not what was asked for."""


@dataclass(frozen=True)
class Relevance:
    """One moment on a video's relevance curve."""

    id: str
    start: float
    end: float
    time: float
    score: float


@dataclass(frozen=True)
class SavedSearch:
    name: str
    query: Query
    """A picture that came from a file is kept as bytes, so the file may go."""
    saved: datetime
