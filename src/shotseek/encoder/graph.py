"""A small writer of ONNX graphs, with the 8-bit matrix product that the towers are made of."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from shotseek.encoder.checkpoint import Linear

Operand = str | NDArray[Any]
"""The name of a value in the graph, or a constant."""

FUSED = "com.microsoft"
# Without VNNI, x86 adds pairs of 8-bit products in 16 bits. Weights of 7 bits cannot overflow.
WEIGHT_LIMIT = 63
SMALLEST_PEAK = 1.0
# Shapes and axes must lie in the graph itself, where the runtime's shape inference reads them.
SMALLEST_MAPPED_BYTES = 1024
PAGE_BYTES = 4096


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, np.int64)


class Graph:
    """Writes `path`, and beside it a file of weights that the runtime maps rather than parses."""

    def __init__(self, path: Path, *, eight_bit: bool) -> None:
        self._path = path
        self._weights = path.with_suffix(".weights")
        self._weights.write_bytes(b"")
        self._eight_bit = eight_bit
        self._graph = helper.make_graph([], path.stem, [], [])

    def input(self, name: str, dtype: type[np.generic], *shape: int | str) -> str:
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        return self.ops(1, kind, *operands, **attributes)[0]

    def ops(self, outputs: int, kind: str, *operands: Operand, **attributes: Any) -> list[str]:
        inputs = [item if isinstance(item, str) else self._constant(item) for item in operands]
        names = [f"{kind}.{len(self._graph.node)}.{place}" for place in range(outputs)]
        self._graph.node.append(helper.make_node(kind, inputs, names, names[0], **attributes))
        return names

    def exact_linear(self, x: str, linear: Linear) -> str:
        return self.op("Add", self.op("MatMul", x, linear.weight), linear.bias)

    def linear(self, x: str, linear: Linear) -> str:
        """In 8 bits, one range is taken over all of `x` on each run.

        A few rows are far larger than the rest, which would be left almost no levels. So each row
        is first divided by its peak.
        """
        if not self._eight_bit:
            return self.exact_linear(x, linear)
        scales = np.maximum(np.abs(linear.weight).max(axis=0), 1e-12) / WEIGHT_LIMIT
        steps = np.rint(linear.weight / scales).astype(np.int8)
        peaks = self.op("ReduceMax", self.op("Abs", x), ints(-1))
        peaks = self.op("Max", peaks, np.array(SMALLEST_PEAK, np.float32))
        y = self.op("DynamicQuantizeMatMul", self.op("Div", x, peaks), steps, scales, domain=FUSED)
        return self.op("Add", self.op("Mul", y, peaks), linear.bias)

    def save(self, outputs: Mapping[str, str]) -> None:
        for name, value in outputs.items():
            self._graph.node.append(helper.make_node("Identity", [value], [name]))
            self._graph.output.append(helper.make_empty_tensor_value_info(name))
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        onnx.save(helper.make_model(self._graph, opset_imports=opsets, ir_version=9), self._path)

    def _constant(self, array: NDArray[Any]) -> str:
        tensor = numpy_helper.from_array(array, f"constant.{len(self._graph.initializer)}")
        if array.nbytes >= SMALLEST_MAPPED_BYTES:
            with self._weights.open("ab") as file:
                file.write(bytes(-file.tell() % PAGE_BYTES))
                onnx.external_data_helper.set_external_data(
                    tensor, self._weights.name, file.tell(), array.nbytes
                )
                file.write(tensor.raw_data)
            tensor.ClearField("raw_data")
        # A cleared tensor keeps its memory, and a parsed copy has none.
        self._graph.initializer.add().ParseFromString(tensor.SerializeToString())
        return tensor.name
