"""Where a still or a piece of an edit came from."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Match:
    """A stretch of the query, and the stretch of a source that it shows. Ends are exclusive.

    A still has no length, so its `query_start` and `query_end` are zero, and `start` to `end`
    is one frame of the source.
    """

    query_start: float
    query_end: float
    path: Path
    start: float
    end: float
    score: float
    """From 0 to 1: how fully the source explains the query."""
    mirrored: bool
    video: str
    """The source's content id."""
    verified: bool
    """Whether the source itself was read. If it is offline, times are good to a quarter second."""
