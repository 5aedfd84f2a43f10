"""Runs the same tasks on a Dask cluster that sees the footage at the same paths."""

import logging
import os
import pickle
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from shotseek.describe.meaning import Meaning
from shotseek.encoder.siglip import Encoder
from shotseek.errors import ModelMissing, ShotseekError, Unreadable, UsageError
from shotseek.indexing.describing import on_pictures
from shotseek.indexing.runner import Task
from shotseek.scan.recipe import RECIPE
from shotseek.workers.pool import WorkerPool

_CONNECT_SECONDS = 10
_PROBED_PATHS = 20
_WATCH_SECONDS = 5.0

_log = logging.getLogger("shotseek")


class ClusterRunner:
    """Dask itself moves the tasks of a worker that dies to the others."""

    def __init__(self, address: str, paths: Sequence[Path], model: Path | None) -> None:
        try:
            from distributed import Client
            from distributed.comm.addressing import get_address_host_port
        except ImportError as error:
            raise ShotseekError(
                "--cluster needs Dask. Install shotseek with its `cluster` extra."
            ) from error
        try:
            get_address_host_port(address)
        except ValueError as error:
            raise UsageError(
                f"{address!r} is not a scheduler's address. Write it as tcp://HOST:8786."
            ) from error
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ShotseekError(
                f"No Dask scheduler answers at {address} ({error}). Start `dask scheduler` there."
            ) from error
        self._address = address
        self._model = model
        self._shared: dict[int, tuple[object, Any]] = {}
        self._pending: set[Any] = set()
        self._closed = threading.Event()
        try:
            self._admit(paths[:_PROBED_PATHS])
        except BaseException:
            self.close()
            raise
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        """Dask waits for a new worker for ever, and in silence."""
        had_workers = True
        # A scheduler that has gone fails the tasks, which says so.
        with suppress(OSError, RuntimeError, CancelledError):
            while not self._closed.wait(_WATCH_SECONDS):
                has_workers = bool(self._client.nthreads())
                if had_workers and not has_workers:
                    _log.warning(
                        "Waiting, as the cluster has no workers left. Start `dask worker %s`.",
                        self._address,
                    )
                had_workers = has_workers

    def _admit(self, paths: Sequence[Path]) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            message = f"The cluster has no workers. Start `dask worker {self._address}`."
            raise ShotseekError(message) from error
        self.width: int = sum(self._client.nthreads().values())
        # Standard functions only, so that a worker without shotseek can answer too.
        for worker, release in self._answers(version, "shotseek").items():
            if release != version("shotseek"):
                has = release if isinstance(release, str) else "none"
                raise ShotseekError(
                    f"Worker {worker} has shotseek version {has}, not {version('shotseek')}. "
                    "Install the same version on every machine."
                )
        self._ask_each(_check_worker, paths, RECIPE)

    def _ask_each(self, check: Callable[..., str | None], *arguments: object) -> None:
        faults = self._answers(check, *arguments)
        if named := [f"Worker {worker} {fault}" for worker, fault in faults.items() if fault]:
            raise ShotseekError("\n".join(named))

    def _answers(self, question: Callable[..., object], *arguments: object) -> dict[str, object]:
        """What each worker returned or raised. One that has just died is left out."""
        answers = self._client.run(question, *arguments, on_error="return")
        return {worker: said for worker, said in answers.items() if not isinstance(said, OSError)}

    def submit(self, task: Task) -> Future[Any]:
        call: tuple[Any, ...]
        if task.decodes:
            call = (_decode, task.function, list(map(pickle.dumps, task.arguments)))
        else:
            functions, stored = task.arguments
            call = (_describe, [self._share(function) for function in functions], stored)
        remote = self._client.submit(*call, pure=False)
        outcome: Future[Any] = Future()
        self._pending.add(remote)
        remote.add_done_callback(lambda done: self._deliver(done, outcome))
        return outcome

    def _share(self, function: object) -> Any:
        """A describer is sent once, as a task whose result the cluster can make again."""
        if id(function) not in self._shared:
            if isinstance(function, Meaning):
                self._ask_each(_check_weights, self._model, function.recipe)
            packed = pickle.dumps((function, self._model))
            self._shared[id(function)] = (function, self._client.submit(bytes, packed))
        return self._shared[id(function)][1]

    def _deliver(self, remote: Any, outcome: Future[Any]) -> None:
        try:
            outcome.set_result(pickle.loads(remote.result()))
        except ShotseekError as error:
            outcome.set_exception(error)
        except BaseException as error:
            outcome.set_exception(Unreadable(f"The cluster failed ({error!r})."))
        self._pending.discard(remote)

    def close(self) -> None:
        self._closed.set()
        self._client.close()


# What follows runs on the workers.


def _check_worker(paths: Sequence[Path], recipe: str) -> str | None:
    if recipe != RECIPE:
        return "has another version of shotseek. Install the same one on every machine."
    for path in paths:
        if not os.access(path, os.R_OK):
            return f"cannot see {path}. Mount the footage at the same path on every machine."
    return None


def _check_weights(model: Path | None, recipe: str) -> str | None:
    try:
        if Meaning(_encoder(model)).recipe == recipe:
            return None
    except ModelMissing as error:
        return f"has no weights: {error}"
    return "has other weights. Give it the same model folder, in SHOTSEEK_MODEL."


@cache
def _encoder(model: Path | None) -> Encoder:
    return Encoder.load(os.environ.get("SHOTSEEK_MODEL") or model)


@cache
def _pool() -> WorkerPool:
    return WorkerPool()


@lru_cache(maxsize=8)
def _unpacked(packed: bytes) -> Any:
    threadpool_limits(1)
    function, model = pickle.loads(packed)
    if not isinstance(function, Meaning):
        return function
    # A worker may have joined after the others were checked.
    if fault := _check_weights(model, function.recipe):
        from distributed import get_worker

        raise ShotseekError(f"Worker {get_worker().address} {fault}")
    return replace(function, encoder=_encoder(model))


# Arguments and results travel as plain pickles, since Dask looks inside lists and dataclasses.


def _decode(function: Callable[..., Any], arguments: list[bytes]) -> bytes:
    return pickle.dumps(_pool().call(function, *map(pickle.loads, arguments)))


def _describe(functions: list[bytes], stored: list[bytes]) -> bytes:
    return pickle.dumps(on_pictures([_unpacked(packed) for packed in functions], stored))
