"""A stretch of a video, picked for export."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Select:
    path: Path
    start: float
    end: float
    note: str = ""
    """It becomes a marker on a timeline, and a column in a table."""
    video: str | None = None
    """The video's id. It tells apart two videos that have had the same path."""
