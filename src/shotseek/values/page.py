"""What the page shows of a library, and what it keeps there."""

from dataclasses import dataclass
from pathlib import Path

from shotseek.values.videos import VideoInfo


@dataclass(frozen=True)
class Totals:
    videos: int
    duration: float
    shots: int
    moments: int


@dataclass(frozen=True)
class MomentOutline:
    id: str
    start: float
    end: float
    time: float
    shot: int


@dataclass(frozen=True)
class VideoPlace:
    path: Path
    """Where the video is, or when it is offline, where it was."""
    online: bool
    info: VideoInfo


@dataclass(frozen=True)
class Step:
    start: float
    end: float
    value: float


@dataclass(frozen=True)
class Curve:
    tag: str | None
    steps: list[Step]


@dataclass(frozen=True)
class BinEntry:
    """A select in the bin."""

    id: int
    video: str
    path: Path
    start: float
    end: float
    note: str
