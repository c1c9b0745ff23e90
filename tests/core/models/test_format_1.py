"""Format 1 has an `lstm` in one traced graph, and leaves its pairs to be found from its counts."""

import json
import shutil
import warnings
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
from onnxruntime.quantization import quantize_dynamic

from cijie.core.engine import Engine
from cijie.core.models.loading import load_model, model_folder
from cijie.core.models.manifest import COUNTS, NETWORK, VOCABULARY
from cijie.core.models.model import NeuralModel
from cijie.core.models.runners import NetworkInputs
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.base import gap_probabilities
from cijie.core.networks.export import export_lstm
from cijie.core.networks.importing import lstm_weights
from cijie.core.networks.lstm import LstmNetwork, LstmShape
from cijie.core.networks.runner import TorchRunner

LINES = ["研究生命的起源", "南京市长江大桥", "他說的確實在理，ok？", "好", "会议在北京举行，" * 40]
BIGRAM_MINIMUM = 3000


class Traced(torch.nn.Module):
    def __init__(self, network):
        super().__init__()
        self.network = network

    def forward(self, symbols, *others):
        tags, criteria = self.network(symbols, *others, torch.ones_like(symbols).sum(1))
        return gap_probabilities(tags), criteria.softmax(-1)


def trace(network, path):
    example = NetworkInputs(
        symbols=torch.ones(2, 5, dtype=torch.int64),
        bigrams=torch.zeros(2, 5, 2, dtype=torch.int64),
        shared=torch.zeros(2, 5, 58, dtype=torch.uint8),
        own=torch.zeros(2, 3, 5, 38, dtype=torch.uint8),
        rows=torch.zeros(1, 3, dtype=torch.int64),
        script=torch.zeros(2, 2, dtype=torch.uint8),
    )
    axes = {name: [0, 1] for name in ("symbols", "bigrams", "shared")}
    axes |= {"own": [0, 1, 2], "rows": [1], "script": [0], "gaps": [0, 1, 2], "resemblance": [0]}
    names = {"input_names": [*example._fields], "output_names": ["gaps", "resemblance"]}
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Traced(network).eval(), tuple(example), path, dynamic_axes=axes, dynamo=False, **names
        )
    graph = onnx.load(path)
    tables = [node.name for node in graph.graph.node if "grams/" in node.name]
    quantize_dynamic(graph, path, nodes_to_quantize=tables)


@pytest.fixture(scope="module")
def twins(lstm, tmp_path_factory):
    """One random network as a folder of format 1, and as one of today's that was read from it."""
    old, new = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("new")
    ids = Vocabulary.load(model_folder("lstm") / VOCABULARY).ids
    stored = {"ids": ids, "unknown": 0, "bigram_minimum": BIGRAM_MINIMUM}
    (old / VOCABULARY).write_text(json.dumps(stored), encoding="utf-8")
    vocabulary = Vocabulary.load(old / VOCABULARY).listing_bigrams(lstm.lexicon)
    vocabulary.save(new / VOCABULARY)
    sizes = {"rows": len(lstm.criteria), "unigrams": lstm.manifest.network["unigrams"]}
    shape = LstmShape(**sizes, bigrams=len(vocabulary.bigrams) // 2 + 1)
    torch.manual_seed(0)
    network, read = LstmNetwork(shape), LstmNetwork(shape)
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    trace(network, old / NETWORK)
    read.load_learned_weights(lstm_weights(read, old))
    export_lstm(read, new)
    for folder, version in ((old, 1), (new, 2)):
        shutil.copyfile(model_folder("lstm") / COUNTS, folder / COUNTS)
        replace(lstm.manifest, format_version=version).save(folder)
    stored = LstmNetwork(shape).eval()
    stored.load_learned_weights(lstm_weights(stored, new))
    runner = TorchRunner(stored, mixed_precision=False)
    unrounded = NeuralModel("lstm", lstm.manifest, lstm.lexicon, vocabulary, runner)
    return {"format 1": load_model(old), "in 8 bits": load_model(new), "in torch": unrounded}


@pytest.mark.parametrize(("served", "tolerance"), [("in torch", 1e-4), ("in 8 bits", 0.02)])
def test_it_cuts_as_the_same_weights_do_in_todays_format(twins, served, tolerance):
    models = twins["format 1"], twins[served]
    for old, new in zip(*(Engine(m).batch(LINES, ["UD", "UNC"]) for m in models), strict=True):
        for name, row in old.items():
            assert row.probabilities == pytest.approx(new[name].probabilities, abs=tolerance)


def test_its_pairs_are_numbered_in_the_order_of_its_counts(lstm):
    pooled, (first, end) = lstm.lexicon.counts("UNC"), lstm.lexicon.index.first_entries[1:3]
    frequent = [e for e in pooled.entries[pooled.seen >= BIGRAM_MINIMUM] if first <= e < end]

    table = Vocabulary({}, 0, BIGRAM_MINIMUM).bigram_table(lstm.lexicon)

    assert len(frequent) > 100
    assert np.flatnonzero(table).tolist() == frequent
    assert table[frequent].tolist() == list(range(1, len(frequent) + 1))
