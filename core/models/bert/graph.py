"""Writes the served `bert`: `BertNetwork.forward` for unpadded windows, as an ONNX graph."""

import json
from pathlib import Path
from typing import BinaryIO

import numpy as np
from onnx import TensorProto, external_data_helper
from safetensors import safe_open

from cijie.core.arrays import Floats
from cijie.core.models.bert.base import BASE_WEIGHTS
from cijie.core.models.bert.shape import ADAPTER_SCALE, CLS, PREFIX, SEP, STATE_SCALE, BertShape
from cijie.core.models.features import FULL
from cijie.core.models.graph import Graph
from cijie.core.models.manifest import ADAPTER, NETWORK

_WEIGHTS = "weights.bin"
_INPUTS = {
    **dict.fromkeys(("symbols", "rows"), TensorProto.INT64),
    **dict.fromkeys(("shared", "own", "script"), TensorProto.UINT8),
}


class _LargeGraph(Graph):
    """Its matrices go straight to the disk, so that the model is never whole in memory."""

    def __init__(self, weights: BinaryIO) -> None:
        super().__init__("bert", _INPUTS)
        self._weights = weights

    def _tensor(self, array: np.ndarray, name: str) -> TensorProto:
        tensor = super()._tensor(array, name)
        if array.ndim > 1:
            offset = self._weights.tell()
            size = self._weights.write(tensor.raw_data)
            external_data_helper.set_external_data(tensor, _WEIGHTS, offset, size)
            tensor.ClearField("raw_data")
        return tensor


def write_graph(shape: BertShape, folder: Path, base: Path, target: Path) -> None:
    """Merge the model in `folder` with its base, into the folder `target`."""
    with (target / _WEIGHTS).open("wb") as weights:
        graph = _LargeGraph(weights)
        outputs = _Bert(graph, shape, folder, base).forward()
    graph.save(outputs, target / NETWORK)


class _Bert:
    """Values have the axes window, row, position and feature, or those of them that they need."""

    def __init__(self, graph: Graph, shape: BertShape, folder: Path, base: Path) -> None:
        self._graph = graph
        self._shape = shape
        self._files = (folder / ADAPTER, base / BASE_WEIGHTS)
        self._config = json.loads((base / "config.json").read_text(encoding="utf-8"))

    def forward(self) -> tuple[str, str]:
        g, shape, weight = self._graph, self._shape, self._weight
        tables = ("embeddings.word_embeddings.weight", "added.weight", "hint_slot")
        hint_slot = self._config["vocab_size"] + shape.added_symbols
        ids = g.Pad(g.Pad("symbols", [0, 1, 0, 0], hint_slot), [0, 1, 0, 0], CLS)
        ids = g.Unsqueeze(g.Pad(ids, [0, 0, 0, 1], SEP), [1])
        embedded = g.Gather(np.vstack([weight(name) for name in tables]), ids)
        rows = g.Unsqueeze("rows", [2])
        is_hint = g.to_float(g.Unsqueeze(g.Equal(ids, hint_slot), [3]))
        steering = g.Mul(g.Gather(weight("hints.weight"), rows), is_hint)
        if shape.interface:
            own, shared, script = (
                g.Mul(g.to_float(features), np.float32(1 / FULL))
                for features in ("own", g.Unsqueeze("shared", [1]), g.Unsqueeze("script", [1, 2]))
            )
            flags = g.Mul(script, g.to_float(g.Unsqueeze(g.Equal(rows, shape.rows - 1), [3])))
            flags = g.Expand(flags, g.Concat(g.Shape(own, end=3), [2], axis=0))
            own = g.Concat(own, flags, axis=3)
            framing = [0, 0, PREFIX, 0, 0, 0, 1, 0]
            embedded = g.Add(embedded, g.Pad(self._product("from_shared", shared), framing))
            everywhere = g.Gather(weight("row_everywhere.weight"), rows)
            by_unit = g.Add(self._product("from_row", own), everywhere)
            steering = g.Add(g.Pad(by_unit, framing), steering)

        states = self._encode(embedded, steering)
        units = g.Slice(states, [PREFIX], [-1], [2])
        tags = self._linear("to_tags", units)
        if shape.interface:
            shared = g.Expand(shared, g.Concat(g.Shape(own, end=3), [1], axis=0))
            hidden = self._linear("second_opinion.0", g.Concat(units, own, shared, axis=3))
            tags = g.Add(tags, self._linear("second_opinion.2", g.Gelu(hidden)))
        is_last = g.to_float(g.Equal(rows, g.ReduceMax(rows)))
        guessing = g.ReduceSum(
            g.Mul(g.Gather(states, PREFIX - 1, axis=2), is_last), [1], keepdims=0
        )
        return g.gap_probabilities(tags), g.Softmax(self._linear("classifier", guessing))

    def _encode(self, embedded: str, steering: str) -> str:
        g, first_steered = self._graph, self._shape.first_steered_layer
        positions = self._weight("embeddings.position_embeddings.weight")
        states = g.Add(embedded, self._weight("embeddings.token_type_embeddings.weight")[0])
        states = g.Add(states, g.Slice(positions, [0], g.Shape(embedded, start=2, end=3)))
        if first_steered:
            states = self._layers(range(first_steered), self._norm("embeddings", states))
            states = g.Add(states, g.Mul(steering, np.float32(STATE_SCALE)))
        else:
            states = self._norm("embeddings", g.Add(states, steering))
        return self._layers(range(first_steered, self._shape.layers), states)

    def _layers(self, numbers: range, by_row: str) -> str:
        g, heads = self._graph, self._config["num_attention_heads"]
        states = g.Reshape(by_row, g.Concat([-1], g.Shape(by_row, start=2), axis=0))
        for layer in (f"encoder.layer.{number}" for number in numbers):
            parts = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
            asked = (self._linear(part, states) for part in parts)
            attended = g.Attention(*asked, q_num_heads=heads, kv_num_heads=heads)
            states = self._add_back(f"{layer}.attention.output", attended, states)
            wide = g.Gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._add_back(f"{layer}.output", wide, states)
        return g.Reshape(states, g.Shape(by_row))

    def _add_back(self, name: str, values: str, states: str) -> str:
        return self._norm(name, self._graph.Add(self._linear(f"{name}.dense", values), states))

    def _norm(self, name: str, values: str) -> str:
        scale, shift = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._graph.LayerNormalization(values, scale, shift, epsilon=epsilon)

    def _linear(self, name: str, values: str) -> str:
        return self._graph.Add(self._product(name, values), self._weight(f"{name}.bias"))

    def _product(self, name: str, values: str) -> str:
        matrix = self._weight(f"{name}.weight")
        if self._shape.rank and name.startswith("encoder."):
            up, down = (
                self._weight(f"base_model.model.{name}.lora_{x}.default.weight") for x in "BA"
            )
            matrix += ADAPTER_SCALE * (up @ down)
        return self._graph.MatMul(values, matrix.T)

    def _weight(self, name: str) -> Floats:
        """The learned weight or else the base's, rounded to half precision as in training."""
        older = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        for path in self._files:
            with safe_open(path, "numpy") as file:  # each time, or its pages would pile up
                for key in {name, f"bert.{name}", older, f"bert.{older}"} & set(file.keys()):
                    return np.asarray(file.get_tensor(key), np.float16).astype(np.float32)
        raise ValueError(f"it has no weight {name}")
