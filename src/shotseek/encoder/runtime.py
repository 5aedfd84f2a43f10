"""Runs the converted graphs on ONNX Runtime."""

import threading
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from shotseek.errors import ModelMissing

_sessions: dict[tuple[Path, bool], Any] = {}
_opening = threading.Lock()


def run(graph: Path, inputs: dict[str, NDArray[Any]], *, every_core: bool) -> list[NDArray[Any]]:
    """Threads may call this together. A process opens each graph once, however many encoders."""
    key = (graph, every_core)
    if key not in _sessions:
        with _opening:
            if key not in _sessions:
                _sessions[key] = _open(graph, every_core)
    outputs: list[NDArray[Any]] = _sessions[key].run(None, inputs)
    return outputs


def close(graph: Path) -> None:
    for every_core in (False, True):
        _sessions.pop((graph, every_core), None)


def _open(graph: Path, every_core: bool) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 0 if every_core else 1
    # The graphs are written with their operators fused already.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Otherwise idle threads spin on after a run, on cores that the search needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    # The runtime's errors share no base class.
    except Exception as error:
        raise ModelMissing(
            f"The converted model could not be opened ({error}). "
            f"Delete {graph.parent}, and it will be made again."
        ) from error
