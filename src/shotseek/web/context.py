"""What the routes of one server share."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import anyio
from fastapi import Depends, Request

from shotseek.library import Library
from shotseek.values.page import VideoPlace
from shotseek.values.traces import Match
from shotseek.web.conversions import Conversions
from shotseek.web.indexer import Indexer
from shotseek.web.scratch import Scratch


@dataclass(frozen=True)
class Limits:
    """The largest uploads, in bytes."""

    picture: int = 64 << 20
    table: int = 64 << 20
    video: int = 4096 << 20


LIMITS = Limits()
RAW_BODY: dict[str, Any] = {
    "requestBody": {"required": True, "content": {"application/octet-stream": {}}}
}


@dataclass(frozen=True)
class Trace:
    matches: list[Match]
    clip: VideoPlace | None
    picture: str | None


class Context:
    def __init__(self, library: Library, scratch: Path) -> None:
        self.library = library
        self.indexer = Indexer(library)
        self.conversions = Conversions()
        self.uploads = Scratch(scratch / "uploads")
        self.exports = Scratch(scratch / "exports")
        self.traces: dict[str, Trace] = {}
        # More searches at once than cores would finish no sooner, and each holds memory.
        self.searches = anyio.CapacityLimiter(os.cpu_count() or 1)


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Shared = Annotated[Context, Depends(_context)]
