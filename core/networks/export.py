"""Turns an `lstm` into the ONNX file that is served."""

import logging
import os
import tempfile
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from cijie.core.models.features import CORPUS_FEATURES, USER_FEATURES
from cijie.core.models.model import NetworkInputs
from cijie.core.networks.base import gap_probabilities
from cijie.core.networks.lstm import LstmNetwork

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import

import onnx
from onnxruntime.quantization import quantize_dynamic


class _Probabilities(nn.Module):
    def __init__(self, network: LstmNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        tags, criteria = self.network(*inputs)
        return gap_probabilities(tags), criteria.softmax(-1)


def export_compact(network: LstmNetwork, target: Path) -> None:
    """With embeddings in 8 bits. Products keep full precision: in 8 bits they cost accuracy, gain
    little speed, and make one line's result depend on the others in its batch.
    """
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        exact = Path(folder) / "exact.onnx"
        trace(network, exact)
        graph = onnx.load(exact)
        tables = ("/unigrams/", "/bigrams/")
        names = [node.name for node in graph.graph.node if any(x in node.name for x in tables)]
        logging.disable(logging.WARNING)  # it advises a step for static quantisation
        try:
            quantize_dynamic(graph, target, nodes_to_quantize=names)
        finally:
            logging.disable(logging.NOTSET)


def trace(network: LstmNetwork, target: Path) -> None:
    windows, rows, units = 2, 3, 5
    example = {
        "symbols": torch.ones(windows, units, dtype=torch.int64),
        "bigrams": torch.zeros(windows, units, 2, dtype=torch.int64),
        "shared": torch.zeros(windows, units, CORPUS_FEATURES + USER_FEATURES, dtype=torch.uint8),
        "own": torch.zeros(windows, rows, units, CORPUS_FEATURES, dtype=torch.uint8),
        "rows": torch.zeros(1, rows, dtype=torch.int64),
        "script": torch.zeros(windows, 2, dtype=torch.uint8),
    }
    axes = {
        **{name: {0: "windows", 1: "units"} for name in ("symbols", "bigrams", "shared")},
        **{name: {0: "windows", 1: "rows", 2: "units"} for name in ("own", "gaps")},
        **{name: {0: "windows"} for name in ("script", "resemblance")},
        "rows": {1: "rows"},
    }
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
