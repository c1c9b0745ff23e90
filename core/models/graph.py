"""Writes ONNX graphs as plain Python expressions."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model

_END = 2**31  # of any axis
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
        """As the function of this name does in torch. The third of four axes is the units'."""
        tags = self.Softmax(tag_logits)
        begin, end, single = (self.Gather(tags, tag, axis=3) for tag in (0, 2, 3))
        ends, begins = self.Add(end, single), self.Add(begin, single)
        last = self.Slice(ends, [-1], [_END], [2])
        following = self.Concat(self.Slice(begins, [1], [_END], [2]), last, axis=2)
        return self.Mul(self.Add(ends, following), np.float32(0.5))

    def save(self, outputs: Sequence[str], path: Path) -> None:
        self._proto.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        opsets = [helper.make_opsetid("", _OPSET)]
        save_model(helper.make_model_gen_version(self._proto, opset_imports=opsets), path)
