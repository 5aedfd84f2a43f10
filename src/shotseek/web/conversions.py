"""Runs `media.playback` for viewers: a few at a time, only while they listen, and cached."""

import os
import subprocess
import sys
from collections import OrderedDict
from collections.abc import Hashable
from pathlib import Path

import anyio
from anyio.abc import Process
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

RUNNING_AT_ONCE = 3
CACHE_BYTES = 128 << 20
SILENT_SECONDS = 30


class Conversions:
    def __init__(self) -> None:
        self.slots = anyio.Semaphore(RUNNING_AT_ONCE)
        self._cache: OrderedDict[Hashable, bytes] = OrderedDict()

    def recall(self, key: Hashable) -> bytes | None:
        if key in self._cache:
            self._cache.move_to_end(key)
        return self._cache.get(key)

    def keep(self, key: Hashable, data: bytes) -> None:
        self._cache[key] = data
        held = sum(map(len, self._cache.values()))
        while held > CACHE_BYTES:
            held -= len(self._cache.popitem(last=False)[1])


class Converted(Response):
    """Sends a conversion as it is made. `times` are those that `media.playback` takes."""

    def __init__(
        self, conversions: Conversions, video: str, path: Path, media_type: str, *times: float
    ) -> None:
        super().__init__(media_type=media_type, headers={"Cache-Control": "no-store"})
        del self.headers["Content-Length"]
        self._conversions = conversions
        self._path = path
        self._times = [f"{time:.6f}" for time in times]
        self._key = (video, *self._times)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if cached := self._conversions.recall(self._key):
            await Response(cached, 200, self.headers)(scope, receive, send)
            return
        async with anyio.create_task_group() as tasks:

            async def cancel_when_the_viewer_leaves() -> None:
                while (await receive())["type"] != "http.disconnect":
                    pass
                tasks.cancel_scope.cancel()

            tasks.start_soon(cancel_when_the_viewer_leaves)
            if problem := await self._convert(send):
                await JSONResponse({"detail": problem}, 409)(scope, receive, send)
            tasks.cancel_scope.cancel()

    async def _convert(self, send: Send) -> str | None:
        """Returns why not, if nothing could be sent."""
        # -P keeps the current folder, which may be anyone's, off the import path.
        command = [sys.executable, "-P", "-m", "shotseek.media.playback"]
        command += [os.fspath(self._path), *self._times]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONIOENCODING": "utf-8"}
        async with (
            self._conversions.slots,
            await anyio.open_process(command, stdin=subprocess.DEVNULL, env=environment) as process,
        ):
            # Leaving this block by cancellation kills the process.
            chunks: list[bytes] = []
            while chunk := await _next_chunk(process):
                if not chunks:
                    start = {"status": 200, "headers": self.raw_headers}
                    await send({"type": "http.response.start", **start})
                chunks.append(chunk)
                await send({"type": "http.response.body", "body": chunk, "more_body": True})
            if not chunks:
                return await _last_words(process) or f"{self._path} could not be decoded here."
            if await process.wait() == 0:
                self._conversions.keep(self._key, b"".join(chunks))
        await send({"type": "http.response.body", "body": b""})
        return None


async def _next_chunk(process: Process) -> bytes:
    assert process.stdout
    with anyio.move_on_after(SILENT_SECONDS):
        return await anext(process.stdout, b"")
    process.kill()
    return b""


async def _last_words(process: Process) -> str:
    assert process.stderr
    said = b"".join([chunk async for chunk in process.stderr])
    return said.decode(errors="replace").strip().rpartition("\n")[2]
