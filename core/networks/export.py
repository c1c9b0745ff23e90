"""Writes the served `lstm`: `LstmNetwork.forward` as two ONNX graphs, the trunk and the heads.

The files hold each weight under its name in torch, and ONNX Runtime rearranges them on loading.
Embeddings are stored in 8 bits. Products keep full precision: in 8 bits they cost accuracy, gain
little speed, and make one line's result depend on the others in its batch.
"""

from pathlib import Path

import numpy as np
from onnx import TensorProto

from cijie.core.models.features import CORPUS_FEATURES, FULL
from cijie.core.models.graph import Graph
from cijie.core.models.manifest import HEADS, NETWORK
from cijie.core.networks.lstm import LstmNetwork

_TRUNK_INPUTS = {
    **dict.fromkeys(("symbols", "bigrams", "lengths"), TensorProto.INT64),
    **dict.fromkeys(("shared", "script"), TensorProto.UINT8),
}
_HEADS_INPUTS = {
    **dict.fromkeys(("states", "hint"), TensorProto.FLOAT),
    "own": TensorProto.UINT8,
    "rows": TensorProto.INT64,
}
_TORCH_GATES = [0, 3, 1, 2]  # where torch keeps ONNX's input, output, forget and cell gates
_FRACTION = np.float32(1 / FULL)


def export_lstm(network: LstmNetwork, folder: Path) -> None:
    trunk, heads = _Trunk(network), _Heads(network)
    trunk.graph.save(trunk.forward(), folder / NETWORK)
    heads.graph.save([heads.forward()], folder / HEADS)


class _Part:
    def __init__(self, network: LstmNetwork, graph: Graph) -> None:
        self.graph = graph
        self._shape = network.shape
        self._weights = {name: w.cpu().numpy() for name, w in network.learned_weights().items()}

    def _weight(self, name: str) -> str:
        return self.graph.constant(self._weights[name], name)


class _Trunk(_Part):
    """Takes windows that are padded to one width, by window and place."""

    def __init__(self, network: LstmNetwork) -> None:
        super().__init__(network, Graph("trunk", _TRUNK_INPUTS))

    def forward(self) -> tuple[str, str, str]:
        """The states, the guess at each window's corpus, and what [UNC] hears of that guess."""
        g, shape = self.graph, self._shape
        pairs = self._embedding("bigrams", g.Slice("bigrams", [0], [shape.bigram_sides], [2]))
        features = "shared" if shape.counts else g.Slice("shared", [CORPUS_FEATURES], [2**31], [2])
        parts = self._embedding("unigrams", "symbols"), g.Reshape(pairs, [0, 0, -1])
        inputs = g.Concat(*parts, g.DequantizeLinear(features, _FRACTION), axis=2)
        states = self._read(self._linear("narrow", inputs) if shape.bottleneck else inputs)
        script = g.DequantizeLinear("script", _FRACTION)
        summary = self._summary(g.Reshape(states, [0, 0, -1]))
        hidden = self._linear("classifier.0", g.Concat(*summary, script, axis=1))
        guesses = g.Softmax(self._linear("classifier.2", g.Relu(hidden)))
        return states, guesses, g.MatMul(guesses, g.Transpose(self._weight("from_guess.weight")))

    def _read(self, inputs: str) -> str:
        """States by window, place, direction and feature."""
        g, hidden = self.graph, self._shape.hidden
        biases = g.Concat(self._gates("bias_ih_l0"), self._gates("bias_hh_l0"), axis=1)
        states = g.LSTM(
            g.Transpose(inputs, perm=[1, 0, 2]),
            self._gates("weight_ih_l0"),
            self._gates("weight_hh_l0"),
            g.Reshape(biases, [2, -1]),
            g.Cast("lengths", to=TensorProto.INT32),
            hidden_size=hidden,
            direction="bidirectional",
        )
        return g.Transpose(states, perm=[2, 0, 1, 3])

    def _gates(self, name: str) -> str:
        g, hidden = self.graph, self._shape.hidden
        both = g.Concat(*(self._weight(f"{way}ward.{name}") for way in ("right", "left")), axis=0)
        reordered = g.Gather(g.Reshape(both, [2, 4, -1]), _TORCH_GATES, axis=1)
        return g.Reshape(reordered, [2, 4 * hidden, -1])

    def _summary(self, states: str) -> tuple[str, str]:
        """Their mean and their maximum. At padding the states are 0, and nowhere below -1."""
        g, lengths = self.graph, self.graph.Unsqueeze("lengths", [1, 2])
        places = g.Range(0, g.Gather(g.Shape(states), 1), 1)
        # ONNX Runtime rounds a mean differently in a batch and alone, but not a product.
        shares = g.Div(g.to_float(g.Less(places, lengths)), g.to_float(lengths))
        is_padding = g.to_float(g.GreaterOrEqual(g.Unsqueeze(places, [1]), lengths))
        highest = g.ReduceMax(g.Sub(states, is_padding), [1], keepdims=0)
        return g.Flatten(g.MatMul(shares, states)), highest

    def _linear(self, name: str, values: str) -> str:
        g = self.graph
        product = g.MatMul(values, g.Transpose(self._weight(f"{name}.weight")))
        return g.Add(product, self._weight(f"{name}.bias"))

    def _embedding(self, name: str, ids: str) -> str:
        g, table = self.graph, self._weights[f"{name}.weight"]
        lowest, highest = table.min(initial=0), table.max(initial=0)
        scale = np.float32((highest - lowest) / FULL)
        zero = np.rint(-lowest / scale)
        codes = (np.rint(table / scale) + zero).clip(0, FULL).astype(np.uint8)
        return g.DequantizeLinear(
            g.Gather(g.constant(codes, f"{name}.codes"), ids),
            g.constant(scale, f"{name}.scale"),
            g.constant(np.uint8(zero), f"{name}.zero"),
        )


class _Heads(_Part):
    """Gives gaps by row, window and place. Products take the windows end to end."""

    def __init__(self, network: LstmNetwork) -> None:
        super().__init__(network, Graph("heads", _HEADS_INPUTS))

    def forward(self) -> str:
        g, shape = self.graph, self._shape
        by_window = g.Concat(g.Shape("own", end=3), [-1], axis=0)
        end_to_end = g.Reshape("states", [1, -1, 2 * shape.hidden])
        hidden = g.MatMul(end_to_end, self._of_rows(self._matrices("from_state")))
        bias = self._weight("from_state.bias")
        if shape.counts:
            own = g.to_float(g.Reshape("own", [0, -1, CORPUS_FEATURES]))
            matrices = g.Mul(self._matrices("from_counts"), _FRACTION)
            hidden = g.Add(hidden, g.MatMul(own, self._of_rows(matrices)))
            bias = g.Add(bias, self._weight("from_counts.bias"))
        is_unc = np.eye(shape.rows, dtype=np.float32)[:, -1:, None]
        bias = g.Add(self._of_rows(bias), g.Mul(self._of_rows(g.constant(is_unc)), "hint"))
        hidden = g.Add(g.Reshape(hidden, by_window), g.Unsqueeze(bias, [2]))
        if shape.head_size:
            hidden = g.Relu(g.Reshape(hidden, [0, -1, shape.head_size]))
            tags = g.MatMul(hidden, self._of_rows(self._matrices("to_tags")))
            hidden = g.Reshape(g.Add(tags, self._of_rows(self._weight("to_tags.bias"))), by_window)
        return g.gap_probabilities(hidden)

    def _matrices(self, name: str) -> str:
        return self.graph.Add(self._weight(f"{name}.shared"), self._weight(f"{name}.difference"))

    def _of_rows(self, table: str) -> str:
        return self.graph.Gather(table, "rows")
