"""Videos and their parts. Times are seconds from the first displayed frame; ends are exclusive."""

from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from pathlib import Path
from typing import Literal

from shotseek.values.pictures import Picture

State = Literal["ready", "partial", "offline", "skipped", "failed"]


@dataclass(frozen=True)
class VideoInfo:
    """What a file holds, as displayed. A photo has no duration and a rate of zero."""

    width: int
    height: int
    duration: float
    rate: Fraction
    codec: str
    timecode: str | None = None
    """Of the first frame. A semicolon before the frames marks drop-frame."""
    recorded: datetime | None = None
    audio_channels: int = 0

    @property
    def is_photo(self) -> bool:
        return self.rate == 0


@dataclass(frozen=True)
class Shot:
    path: Path
    start: float
    end: float
    first_frame: int
    last_frame: int
    transition: Literal["start", "cut", "gradual"]


@dataclass(frozen=True)
class Moment:
    start: float
    end: float
    begins_shot: bool
    """True for a video's first moment, and for the first after each transition."""
    pictures: tuple[Picture, ...]
    """The keyframe comes first."""


@dataclass(frozen=True)
class ScannedSpan:
    moments: tuple[Moment, ...]
    signature_times: tuple[float, ...] = ()
    signatures: bytes = b""
    """One fixed-size code for each time, joined."""
    damage: str | None = None


@dataclass(frozen=True)
class Video:
    """A video in a library."""

    key: int
    """Its number in the library's arrays. Only `id` survives reindexing."""
    id: str
    paths: tuple[Path, ...]
    """Where it was seen. Paths that other content has since taken come last."""
    info: VideoInfo
    shots: int
    moments: int


@dataclass(frozen=True)
class VideoStatus:
    path: Path
    state: State
    reason: str | None = None
    duration: float | None = None
    width: int | None = None
    height: int | None = None
    timecode: str | None = None
    shots: int = 0
    moments: int = 0
    id: str | None = None
    recorded: datetime | None = None
    paths: tuple[Path, ...] = ()
    """Every copy, `path` included."""
