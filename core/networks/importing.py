"""Reads a served `lstm` back into torch, so that its training can go on."""

from collections import defaultdict
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn

from cijie.core.models.manifest import HEADS, NETWORK
from cijie.core.networks.lstm import EMBEDDINGS, LstmNetwork, RowLinear
from cijie.core.networks.rounding import RoundedTable

_ONNX_GATES = [0, 2, 3, 1]  # where ONNX keeps torch's input, forget, cell and output gates


def lstm_weights(network: LstmNetwork, folder: Path) -> dict[str, Tensor]:
    """The weights in a model folder, named as in a network of the same shape."""
    if not (folder / HEADS).exists():
        return _traced_weights(network, folder / NETWORK)
    stored = _constants(onnx.load(folder / NETWORK).graph)
    for name in EMBEDDINGS:
        parts = (stored[f"{name}.{part}"] for part in RoundedTable._fields)
        stored[f"{name}.weight"] = _dequantised(*parts)
    return {name: stored[name] for name in network.learned_weights()}


def _constants(graph: onnx.GraphProto) -> dict[str, Tensor]:
    return {item.name: torch.tensor(to_array(item)) for item in graph.initializer}


def _dequantised(*parts: Tensor) -> Tensor:
    return torch.from_numpy(RoundedTable._make(part.numpy() for part in parts).restored())


def _traced_weights(network: LstmNetwork, path: Path) -> dict[str, Tensor]:
    """Format 1 has the network in one piece, as torch's exporter traced it."""
    by_layer = _constants_by_layer(onnx.load(path).graph)
    weights: dict[str, Tensor] = {}
    for name, layer in network.named_modules():
        if next(layer.parameters(recurse=False), None) is not None:
            converted = _convert(layer, by_layer[name])
            weights |= {f"{name}.{key}": weight for key, weight in converted.items()}
    return weights


def _constants_by_layer(graph: onnx.GraphProto) -> dict[str, list[Tensor]]:
    """In the order of use. The exporter renames weights, but names each node after its layer."""
    constants = _constants(graph)
    by_layer: dict[str, list[Tensor]] = defaultdict(list)
    for node in graph.node:
        used = [constants[name] for name in node.input if name in constants]
        if used and node.op_type == "Identity":  # equal weights are stored once
            constants[node.output[0]] = used[0]
        elif used:
            by_layer[node.name.split("/")[-2]] += used
    return by_layer


def _convert(layer: nn.Module, stored: list[Tensor]) -> dict[str, Tensor]:
    if isinstance(layer, nn.Embedding):
        return {"weight": _dequantised(*stored)}
    if isinstance(layer, nn.LSTM):
        inputs, states, biases = (tensor[0] for tensor in stored)
        names = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
        return {
            name: weight.unflatten(0, (4, -1))[_ONNX_GATES].flatten(0, 1)
            for name, weight in zip(names, (inputs, states, *biases.chunk(2)), strict=True)
        }
    if isinstance(layer, RowLinear):
        sums, bias = stored
        return {"shared": sums.mean(0), "difference": sums - sums.mean(0), "bias": bias}
    return dict(zip(("weight", "bias"), (stored[0].T, *stored[1:]), strict=False))
