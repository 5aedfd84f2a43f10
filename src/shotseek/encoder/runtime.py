"""Runs the converted graphs on ONNX Runtime."""

import logging
import threading
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shotseek.errors import ModelMissing

Inputs = dict[str, NDArray[Any]]
Runner = Callable[[Inputs], list[NDArray[Any]]]

CPU = "CPUExecutionProvider"
GPUS = ("CUDAExecutionProvider", "DmlExecutionProvider")
# Rounding alone leaves the two precisions above this. A faulty driver does not.
_AGREEMENT = 0.95

_log = logging.getLogger("shotseek")
# A process holds each graph once, however many encoders and threads use it.
_runners: dict[Hashable, Runner] = {}
_opening = threading.RLock()


def gpu_provider() -> str | None:
    import onnxruntime

    return next((name for name in GPUS if name in onnxruntime.get_available_providers()), None)


def on_cpu(graph: Path, *, every_core: bool) -> Runner:
    return _once((graph, every_core), lambda: _open_on_cpu(graph, every_core))


def on_gpu(graph: Path, fallback: Path, trial: Inputs) -> Runner:
    """`graph` on the GPU if it answers `trial` as `fallback` does on the CPU; else `fallback`."""

    def choose() -> Runner:
        cpu = on_cpu(fallback, every_core=False)
        try:
            gpu = _open_on_gpu(graph)
            ours, theirs = cpu(trial)[0], gpu(trial)[0]
            if not ours @ theirs > _AGREEMENT * np.linalg.norm(ours) * np.linalg.norm(theirs):
                raise ValueError("its results differ from the CPU's")
        # The runtime's errors share no base class.
        except Exception as error:
            _log.warning("Describing on the CPU, because the GPU cannot be used: %s", error)
            return cpu
        return gpu

    return _once(graph, choose)


def close(graph: Path) -> None:
    for every_core in (False, True):
        _runners.pop((graph, every_core), None)


def _once(key: Hashable, make: Callable[[], Runner]) -> Runner:
    if key not in _runners:
        with _opening:
            if key not in _runners:
                _runners[key] = make()
    return _runners[key]


def _open_on_cpu(graph: Path, every_core: bool) -> Runner:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 0 if every_core else 1
    # The graphs are written with their operators fused already.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Otherwise idle threads spin on after a run, on cores that the search needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        session = onnxruntime.InferenceSession(graph, options, [CPU], enable_fallback=False)
    except Exception as error:
        raise ModelMissing(
            f"The converted model could not be opened ({error}). "
            f"Delete {graph.parent}, and it will be made again."
        ) from error
    return lambda inputs: session.run(None, inputs)


def _open_on_gpu(graph: Path) -> Runner:
    import onnxruntime

    options, provider = onnxruntime.SessionOptions(), gpu_provider()
    # DirectML allows neither memory patterns nor two runs at a time.
    options.enable_mem_pattern = False
    turn = threading.Lock()
    session = onnxruntime.InferenceSession(graph, options, [provider], enable_fallback=False)
    if provider not in session.get_providers():
        raise ValueError(f"{provider} did not start")

    def run(inputs: Inputs) -> list[NDArray[Any]]:
        with turn:
            return list(session.run(None, inputs))

    return run
