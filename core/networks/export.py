"""Turns a network into the 8-bit ONNX file that is served.

Run as a program, it merges a `bert` folder with its base: `export FOLDER BASE TARGET`.
"""

import logging
import os
import sys
import tempfile
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from core.models.features import CORPUS_FEATURES, USER_FEATURES
from core.models.model import NetworkInputs
from core.networks.base import Network, gap_probabilities
from core.networks.lstm import LstmNetwork

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import

import onnx
from onnxruntime.quantization import quantize_dynamic


class _Probabilities(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        tags, criteria = self.network(*inputs)
        return gap_probabilities(tags), criteria.softmax(-1)


def export(network: Network, target: Path) -> None:
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        exact = Path(folder) / "exact.onnx"
        trace(network, exact)
        graph = onnx.load(exact)
        # The heads decide the cuts and keep their precision. So does the LSTM, which is quickest
        # in batches, where 8-bit products would make one line's result depend on another.
        large = ("/unigrams/", "/bigrams/", "/word_embeddings", "/layer.")
        names = [node.name for node in graph.graph.node if any(x in node.name for x in large)]
        logging.disable(logging.WARNING)  # it advises a step for static quantisation
        try:
            # Full-range weights overflow on processors without VNNI.
            quantize_dynamic(
                graph, target, per_channel=True, reduce_range=True, nodes_to_quantize=names
            )
        finally:
            logging.disable(logging.NOTSET)


def trace(network: Network, target: Path) -> None:
    """The network in ONNX at full precision. A `bert` reads one window under one row a call."""
    units = 5
    example = {
        "symbols": torch.ones(1, units, dtype=torch.int64),
        "bigrams": torch.zeros(1, units, 2, dtype=torch.int64),
        "shared": torch.zeros(1, units, CORPUS_FEATURES + USER_FEATURES, dtype=torch.uint8),
        "own": torch.zeros(1, 1, units, CORPUS_FEATURES, dtype=torch.uint8),
        "rows": torch.zeros(1, 1, dtype=torch.int64),
        "script": torch.zeros(1, 2, dtype=torch.uint8),
    }
    axes = {name: {1: "units"} for name in ("symbols", "bigrams", "shared")}
    axes |= {"own": {2: "units"}, "gaps": {2: "units"}}
    if isinstance(network, LstmNetwork):
        for name in ("own", "rows", "gaps"):
            axes.setdefault(name, {})[1] = "rows"
        for name in ("symbols", "bigrams", "shared", "own", "script", "gaps", "resemblance"):
            axes.setdefault(name, {})[0] = "windows"
    with torch.no_grad(), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            _Probabilities(network).cpu().eval(),
            tuple(example[name] for name in NetworkInputs._fields),
            target,
            input_names=list(NetworkInputs._fields),
            output_names=["gaps", "resemblance"],
            dynamic_axes=axes,
            opset_version=20,
            dynamo=False,
        )


if __name__ == "__main__":
    from core.networks.bert import BertNetwork

    model_folder, base_folder, onnx_file = map(Path, sys.argv[1:])
    export(BertNetwork.load(model_folder, base_folder), onnx_file)
