"""Labels, learned tags, and what they say of a clip."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Source = Literal["person", "model"]

BY_FOLDER = "folder"
"""As a group column, it makes each clip's folder its group."""
TAG_PREFIX = "tag:"
"""A column headed "tag: deer" says yes or no to that tag, whatever the tag is called."""


@dataclass(frozen=True, slots=True)
class TagMoment:
    start: float
    end: float
    time: float
    relevance: float
    """The share of the clip's evidence for the tag that lies in this moment."""
    id: str
    """The id that a search gives this moment."""


@dataclass(frozen=True, slots=True)
class ClipTag:
    """Whether one clip has one tag."""

    path: Path
    tag: str
    score: float
    """A probability: 1 or 0 where a person answered, else the model's."""
    present: bool
    moments: tuple[TagMoment, ...]
    """Best first."""
    source: Source
    predicted: float | None
    """The model's probability whatever a person said, or None where it has none."""
    video: str
    """The video's id."""


@dataclass(frozen=True)
class Accuracy:
    """How a tag did on clips that were held out. None where too few clips leave it open."""

    precision: float | None = None
    recall: float | None = None
    average_precision: float | None = None


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float
    precision: float
    recall: float


@dataclass(frozen=True)
class LearnedTag:
    """A tag and its held-out figures. With groups, these are the figures for new sites."""

    tag: str
    clips: int
    """How many clips have the tag, by people's answers."""
    negatives: int
    """How many lack it."""
    threshold: float | None
    """None while the tag has answers but no model."""
    precision: float | None = None
    recall: float | None = None
    average_precision: float | None = None
    known_sites: Accuracy | None = None
    """With groups: the figures when other clips of the same group may be learned from."""
    new_answers: int = 0
    """Answers given or changed since the tag was learned."""
    note: str | None = None
    """Why there is no model, or why its figures need care."""


@dataclass(frozen=True)
class LabelOptions:
    """What cannot always be inferred from a label table."""

    path_column: str | None = None
    tag_column: str | None = None
    group_column: str | None = None
    """A column's name, or "folder" for each clip's folder."""
    root: Path | None = None
    """The folder that relative paths start from."""
    partial: bool = False
    """A tag that a row does not name is unknown, where by default it is absent."""


@dataclass(frozen=True)
class TagCount:
    tag: str
    yes: int
    no: int


@dataclass(frozen=True)
class LabelReport:
    """How a label table or folder was understood."""

    name: str
    layout: str
    """A sentence that names the columns and their roles."""
    rows: int
    clips: int
    """How many videos the rows matched."""
    groups: int
    tags: tuple[TagCount, ...]
    problems: tuple[str, ...]
    """A message for each row that was left out."""
    notes: tuple[str, ...] = ()
    """Choices made in reading, such as columns ignored or spellings merged."""
    columns: tuple[str, ...] = ()
    """The table's headers, which `LabelOptions` may name."""
