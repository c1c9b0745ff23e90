"""Writes ONNX graphs as plain Python expressions."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model

_END = 2**31  # of any axis
RUNTIME_DOMAIN = "com.microsoft"  # of the operators that ONNX Runtime adds to the standard
_OPSET = 23


class Graph:
    """`graph.Add(a, b)` adds a node and names its result. Any input but a name is a constant."""

    def __init__(self, name: str, inputs: Mapping[str, int]) -> None:
        """`inputs` gives each one's element type."""
        self._proto = helper.make_graph([], name, [], [])
        self._proto.input.extend(helper.make_tensor_value_info(*i, None) for i in inputs.items())

    def __getattr__(self, operator: str) -> Callable[..., str]:
        def add_node(*inputs: Any, **attributes: Any) -> str:
            names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
            result = f"{operator}{len(self._proto.node)}"
            self._proto.node.append(helper.make_node(operator, names, [result], **attributes))
            return result

        return add_node

    def constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{len(self._proto.initializer)}"
        self._proto.initializer.append(self._tensor(np.asarray(value), name))
        return name

    def _tensor(self, array: np.ndarray, name: str) -> TensorProto:
        return numpy_helper.from_array(array, name)

    def to_float(self, values: str) -> str:
        return self.Cast(values, to=TensorProto.FLOAT)

    def gap_probabilities(self, tag_logits: str) -> str:
        """As the function of this name does in torch. The last axes are units and tags."""
        # Softmax is slow along an axis of four, so each tag gets a plane of its own.
        logits = self.Einsum(tag_logits, equation="...t->t...")
        odds = self.Exp(self.Sub(logits, self.ReduceMax(logits, [0])))
        begin, middle, end, single = (self.Gather(odds, tag) for tag in range(4))
        ending = self.Add(end, single)
        total = self.Sum(begin, middle, ending)
        ends, begins = self.Div(ending, total), self.Div(self.Add(begin, single), total)
        last = self.Slice(ends, [-1], [_END], [-1])
        following = self.Concat(self.Slice(begins, [1], [_END], [-1]), last, axis=-1)
        return self.Mul(self.Add(ends, following), np.float32(0.5))

    def save(self, outputs: Sequence[str], path: Path) -> None:
        self._proto.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        version = helper.find_min_ir_version_for(opsets, ignore_unknown=True)
        save_model(helper.make_model(self._proto, opset_imports=opsets, ir_version=version), path)
