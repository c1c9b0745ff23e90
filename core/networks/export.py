"""Writes the served `lstm`: `LstmNetwork.forward` as two ONNX graphs, the trunk and the heads.

The embeddings and the large products are in 8 bits. The products' inputs have fixed ranges: a range
found from the data would make one line's result depend on the others in its batch.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto

from cijie.core.arrays import Floats
from cijie.core.models.features import CORPUS_FEATURES, FULL
from cijie.core.models.graph import RUNTIME_DOMAIN, Graph
from cijie.core.models.manifest import HEADS, NETWORK
from cijie.core.networks.lstm import EMBEDDINGS, LstmNetwork
from cijie.core.networks.rounding import RoundedMatrices, RoundedTable, round_matrices, round_table

_TRUNK_INPUTS = {
    **dict.fromkeys(("symbols", "bigrams", "lengths"), TensorProto.INT64),
    **dict.fromkeys(("shared", "script"), TensorProto.UINT8),
}
_HEADS_INPUTS = {
    **dict.fromkeys(("windows", "rows"), TensorProto.INT64),
    **dict.fromkeys(("states", "own"), TensorProto.UINT8),
    "hint": TensorProto.FLOAT,
}
_TORCH_GATES = [0, 3, 1, 2]  # where torch keeps ONNX's input, output, forget and cell gates
_FRACTION = np.float32(1 / FULL)
_STATE_STEP, _STATE_ZERO = np.float32(1 / 127), np.uint8(128)  # a state lies between -1 and 1
_USUAL_REACH = 0.6  # so few outputs go further that finer steps gain more than clipping loses

# The 8-bit LSTM takes the range of its inputs and of its states from the whole batch. So both get
# two pins: features that always hold the extremes, and that no weight reads.
_PINS = np.array([-1, 1], dtype=np.float32)
_PIN_BIASES = 30 * np.vstack([np.ones((3, len(_PINS))), _PINS])  # they saturate the four gates


def export_lstm(network: LstmNetwork, folder: Path) -> None:
    trunk, heads = _Trunk(network), _Heads(network)
    trunk.keep_for_training()
    if network.shape.bottleneck:
        trunk.even_out_bottleneck()
    trunk.graph.save(trunk.forward(), folder / NETWORK)
    heads.graph.save([heads.forward()], folder / HEADS)


class _Part:
    def __init__(self, network: LstmNetwork, graph: Graph) -> None:
        self.graph = graph
        self._shape = network.shape
        self._weights: dict[str, Floats] = {
            name: weight.cpu().numpy() for name, weight in network.learned_weights().items()
        }


class _Trunk(_Part):
    """Takes windows that are padded to one width, by window and place."""

    def __init__(self, network: LstmNetwork) -> None:
        super().__init__(network, Graph("trunk", _TRUNK_INPUTS))

    def keep_for_training(self) -> None:
        """Store the layers unrounded, under their names in torch. No node reads them."""
        for name, weight in self._weights.items():
            if not name.startswith(EMBEDDINGS):
                self.graph.constant(weight, name)

    def even_out_bottleneck(self) -> None:
        """Change its basis, which only the rounding notices.

        A few of its outputs may sway the gates far more than the rest, whose weights would then
        get few of the steps. So both layers take half of that unevenness, mixed over all outputs.
        """
        weights, names = self._weights, [f"{way}ward.weight_ih_l0" for way in ("right", "left")]
        gates = np.vstack([weights[name] for name in names]).astype(np.float64)
        squares, axes = np.linalg.eigh(gates.T @ gates)
        mixing = np.linalg.qr(np.random.default_rng(0).normal(size=axes.shape)).Q
        basis = mixing @ (axes * squares.clip(min=1e-8) ** 0.25) @ axes.T
        for name in ("narrow.weight", "narrow.bias"):
            weights[name] = (basis @ weights[name]).astype(np.float32)
        for name in names:
            weights[name] = (weights[name] @ np.linalg.inv(basis)).astype(np.float32)

    def forward(self) -> tuple[str, str, str]:
        """The states, the guess at each window's corpus, and what [UNC] hears of that guess."""
        g, shape = self.graph, self._shape
        pairs = self._embedding("bigrams", g.Slice("bigrams", [0], [shape.bigram_sides], [2]))
        features = "shared" if shape.counts else g.Slice("shared", [CORPUS_FEATURES], [2**31], [2])
        parts = self._embedding("unigrams", "symbols"), g.Reshape(pairs, [0, 0, -1])
        states = self._read(g.Concat(*parts, features, axis=2))
        script = g.DequantizeLinear("script", _FRACTION)
        summary = g.Concat(self._mean(states), self._highest(states), script, axis=1)
        hidden = self._linear("classifier.0", summary)
        guesses = g.Softmax(self._linear("classifier.2", g.Relu(hidden)))
        hint = g.MatMul(guesses, self._weights["from_guess.weight"].T)
        return states, guesses, hint

    def _read(self, inputs: str) -> str:
        """From bytes to the bytes of the states, both by window, place and feature."""
        g, hidden = self.graph, self._shape.hidden
        narrowed, reach = self._bottleneck(g.Transpose(inputs, perm=[1, 0, 2]))
        from_inputs = _round_gates(self._gates("weight_ih_l0") * reach)
        from_states = _round_gates(self._gates("weight_hh_l0"))
        biases = self._gates("bias_ih_l0") + self._gates("bias_hh_l0")
        biases[..., hidden:] = _PIN_BIASES
        zero_points = np.zeros_like(from_inputs.codes[:, 0])
        states = g.DynamicQuantizeLSTM(
            narrowed,
            from_inputs.codes,
            from_states.codes,
            np.hstack([biases, np.zeros_like(biases)]).reshape(2, -1),
            g.Cast("lengths", to=TensorProto.INT32),
            *("", "", ""),  # no first states, and no peepholes
            *(from_inputs.scales[:, 0], zero_points, from_states.scales[:, 0], zero_points),
            hidden_size=hidden + len(_PINS),
            direction="bidirectional",
            domain=RUNTIME_DOMAIN,
        )
        codes = g.Transpose(g.QuantizeLinear(states, _STATE_STEP, _STATE_ZERO), perm=[2, 0, 1, 3])
        return g.Reshape(g.Slice(codes, [0], [hidden], [3]), [0, 0, -1])

    def _bottleneck(self, inputs: str) -> tuple[str, Floats]:
        """The bottleneck's outputs and the pins, as fractions of their reach, and that reach."""
        g, (matrix, bias, reach) = self.graph, self._bottleneck_weights()
        steps, zeros = np.zeros((2, len(matrix)), np.float32)
        steps[:], first = _FRACTION, 0
        for table in self._tables():
            columns = slice(first, first := first + table.codes.shape[1])
            steps[columns], zeros[columns] = table.scale, table.zero
        rounded = round_matrices(_with_pins(steps[:, None] * matrix / reach, axis=1)[None])
        codes, scales = rounded.codes[0], rounded.scales[0, 0]
        bias = np.append(bias / reach, _PINS) - zeros @ codes * scales
        narrowed = g.MatMulIntegerToFloat(
            inputs, codes, np.float32(1), scales, "", "", bias, domain=RUNTIME_DOMAIN
        )
        return g.Clip(narrowed, *_PINS), reach

    def _tables(self) -> list[RoundedTable]:
        """Those of the embeddings that a unit's input begins with."""
        unigrams, bigrams = (round_table(self._weights[f"{n}.weight"]) for n in EMBEDDINGS)
        return [unigrams, *[bigrams] * self._shape.bigram_sides]

    def _bottleneck_weights(self) -> tuple[Floats, Floats, Floats]:
        """The bottleneck's matrix and bias, and how far each of its outputs may reach.

        That is a share of what any embeddings and the one strongest feature could come to.
        """
        shape, weights = self._shape, self._weights
        size = weights["rightward.weight_ih_l0"].shape[1]
        matrix = weights["narrow.weight"].T if shape.bottleneck else np.eye(size, dtype=np.float32)
        bias = weights["narrow.bias"] if shape.bottleneck else np.zeros(size, dtype=np.float32)
        # Rounded, as they are read back: a second export must find the same reach.
        tables = [table.restored() for table in self._tables()]
        *parts, features = np.split(matrix, np.cumsum([table.shape[1] for table in tables]))
        terms = [*map(np.matmul, tables, parts), features, bias[None]]
        extreme = np.sum([np.abs(term).max(axis=0) for term in terms], axis=0)
        return matrix, bias, extreme * (_USUAL_REACH if shape.bottleneck else 1)

    def _gates(self, name: str) -> Floats:
        """By direction, gate and feature of the state, and then by input if it is a matrix."""
        both = np.stack([self._weights[f"{way}ward.{name}"] for way in ("right", "left")])
        by_gate = both.reshape(2, len(_TORCH_GATES), -1, *both.shape[2:])
        return _with_pins(by_gate[:, _TORCH_GATES], axis=2)

    def _mean(self, codes: str) -> str:
        """Summed as whole numbers, which no padding can round differently. It adds states of 0."""
        g = self.graph
        ones = g.Expand(np.ones(1, np.uint8), g.Shape(codes, start=1, end=2))
        sums = g.MatMulInteger(ones, codes, np.uint8(0), _STATE_ZERO)
        lengths = g.to_float(g.Unsqueeze("lengths", [1]))
        return g.Mul(g.to_float(sums), g.Div(_STATE_STEP, lengths))

    def _highest(self, states: str) -> str:
        g = self.graph
        places = g.Unsqueeze(g.Range(0, g.Gather(g.Shape(states), 1), 1), [1])
        is_real = g.Cast(g.Less(places, g.Unsqueeze("lengths", [1, 2])), to=TensorProto.UINT8)
        highest = g.ReduceMax(g.to_float(g.Mul(states, is_real)), [1], keepdims=0)  # bytes are slow
        return g.Mul(g.Sub(highest, np.float32(_STATE_ZERO)), _STATE_STEP)

    def _linear(self, name: str, values: str) -> str:
        product = self.graph.MatMul(values, self._weights[f"{name}.weight"].T)
        return self.graph.Add(product, self._weights[f"{name}.bias"])

    def _embedding(self, name: str, ids: str) -> str:
        g, table = self.graph, round_table(self._weights[f"{name}.weight"])
        codes, *_ = (g.constant(v, f"{name}.{part}") for part, v in table._asdict().items())
        return g.Gather(codes, ids)


class _Heads(_Part):
    """Takes pairs of one of the trunk's windows and a row, and gives gaps by pair and place."""

    def __init__(self, network: LstmNetwork) -> None:
        super().__init__(network, Graph("heads", _HEADS_INPUTS))

    def forward(self) -> str:
        g, shape = self.graph, self._shape
        inputs = g.Gather("states", "windows")
        if shape.counts:
            inputs = g.Concat(inputs, g.Transpose("own", perm=[0, 2, 1]), axis=2)
        (codes, scales), bias = self._first_layer()
        is_unc = np.eye(shape.rows, dtype=np.float32)[:, -1:, None]
        hint = g.Mul(self._of_rows(is_unc / scales), g.Gather(g.Unsqueeze("hint", [1]), "windows"))
        one = np.float32(1)
        sums = g.MatMulIntegerToFloat(inputs, self._of_rows(codes), one, one, domain=RUNTIME_DOMAIN)
        hidden = g.Add(sums, g.Add(self._of_rows(bias / scales), hint))
        if not shape.head_size:
            return g.gap_probabilities(g.Mul(hidden, self._of_rows(scales)))
        # The scales are positive, so they can wait until after the ReLU.
        to_tags = self._of_rows(scales.swapaxes(1, 2) * self._matrices("to_tags"))
        tags = g.MatMul(g.Relu(hidden), to_tags)
        return g.gap_probabilities(g.Add(tags, self._of_rows(self._weights["to_tags.bias"])))

    def _first_layer(self) -> tuple[RoundedMatrices, Floats]:
        """Each row's matrix and bias, for the bytes of the states and then of its counts."""
        matrices = self._matrices("from_state") * _STATE_STEP
        bias = self._weights["from_state.bias"]
        if self._shape.counts:
            matrices = np.hstack([matrices, self._matrices("from_counts") * _FRACTION])
            bias = bias + self._weights["from_counts.bias"]
        codes, scales = rounded = round_matrices(matrices)
        from_states = codes[:, : 2 * self._shape.hidden].sum(1, np.float32, keepdims=True)
        return rounded, bias - _STATE_ZERO * from_states * scales

    def _matrices(self, name: str) -> Floats:
        return self._weights[f"{name}.shared"] + self._weights[f"{name}.difference"]

    def _of_rows(self, table: NDArray[Any]) -> str:
        return self.graph.Gather(table, "rows")


def _with_pins(weights: Floats, axis: int) -> Floats:
    return np.insert(weights, [weights.shape[axis]] * len(_PINS), 0, axis=axis)


def _round_gates(gates: Floats) -> RoundedMatrices:
    pinned = _with_pins(gates, axis=3)
    return round_matrices(pinned.reshape(2, -1, pinned.shape[3]).swapaxes(1, 2))
