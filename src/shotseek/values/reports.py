"""What indexing says about itself and about a library."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from shotseek.values.videos import VideoStatus

CHANNELS = ("meaning", "color", "texture", "layout")

Stage = Literal["looking", "model", "indexing", "fitting"]


@dataclass(frozen=True)
class Progress:
    """Counts cover the work of this run, not what the library already held."""

    stage: Stage
    files_done: int = 0
    files_total: int = 0
    seconds: float = 0.0
    """Of video read."""
    moments: int = 0
    fraction: float = 0.0
    """Of this stage."""
    seconds_left: float | None = None
    speed: float = 0.0
    """Seconds of video a second."""


@dataclass(frozen=True)
class IndexReport:
    added: int
    recognised: int
    """Files that turned out to be moved or copied videos of the library."""
    unchanged: int
    moments: int
    seconds: float
    problems: tuple[VideoStatus, ...]
    """The files and folders under the given paths that are not wholly indexed."""
    warnings: tuple[str, ...]
    stopped: bool


@dataclass(frozen=True)
class Summary:
    library: Path
    videos: int
    states: dict[str, int]
    """How many videos or files are in each state."""
    duration: float
    shots: int
    moments: int
    channels: dict[str, float]
    """The share of stored pictures that each channel describes."""
    bytes: int
