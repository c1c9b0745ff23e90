import random

import numpy as np
import pytest
import torch

from cijie.core.engine import Engine
from cijie.core.models.loading import model_folder
from cijie.core.models.manifest import VOCABULARY
from cijie.core.models.model import NeuralModel
from cijie.core.models.runtime import SplitRunner
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.base import gap_probabilities, tag_probabilities
from cijie.core.networks.export import export_lstm
from cijie.core.networks.importing import lstm_weights
from cijie.core.networks.lstm import LstmNetwork, LstmShape
from cijie.core.networks.runner import TorchRunner, load_bert

# Lines of like length share a call, and the shorter ones are padded.
LINES = ["研究生命的起源", "南京市长江大桥", "他說的確實在理，ok？", "好"]
LINES += ["他们当时正在研究长江流域的气候变化", "他们当时正在研究长江流域的气候变化。"]
SHAPES = [{}, {"bottleneck": 0, "head_size": 0, "counts": False, "bigram_sides": 1}]


def assert_alike(one, other, tolerance, of_resemblance=None):
    for ours, theirs in zip(
        *(Engine(m).batch(LINES, ["UD", "UNC"]) for m in (one, other)), strict=True
    ):
        for name, row in ours.items():
            assert row.probabilities == pytest.approx(theirs[name].probabilities, abs=tolerance)
            assert dict(row.resemblance) == pytest.approx(
                dict(theirs[name].resemblance), abs=of_resemblance or tolerance
            )


def test_tags_and_gaps_say_the_same():
    gaps = torch.tensor([[0.0, 0, 1, 1, 0, 1]])
    tags = tag_probabilities(gaps)
    assert "".join("BMES"[n] for n in tags.argmax(-1)[0]) == "BMESBE"
    assert np.allclose(gap_probabilities(tags.log()), gaps)


@pytest.mark.parametrize(("shape", "unevenness"), [*((shape, 1) for shape in SHAPES), ({}, 100)])
def test_an_exported_lstm_computes_what_was_trained(lstm, shape, unevenness, tmp_path):
    torch.manual_seed(0)
    network = LstmNetwork(LstmShape(**lstm.manifest.network | shape)).eval()
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    for way in (network.rightward, network.leftward):
        way.weight_ih_l0.data[:, 0] *= unevenness  # one input sways the gates more than the rest
    export_lstm(network, tmp_path)
    network.load_learned_weights(lstm_weights(network, tmp_path))  # for the rounded embeddings
    parts = lstm.lexicon, Vocabulary.load(model_folder("lstm") / VOCABULARY)
    runners = TorchRunner(network, mixed_precision=False), SplitRunner(tmp_path, 10)
    assert_alike(*(NeuralModel("lstm", lstm.manifest, *parts, run) for run in runners), 0.01)


def test_eight_bits_move_the_shipped_lstm_little(lstm):
    network = LstmNetwork(LstmShape(**lstm.manifest.network)).eval()
    network.load_learned_weights(lstm_weights(network, model_folder("lstm")))
    vocabulary = Vocabulary.load(model_folder("lstm") / VOCABULARY)
    runner = TorchRunner(network, mixed_precision=False)
    unrounded = NeuralModel("lstm", lstm.manifest, lstm.lexicon, vocabulary, runner)
    # A small corpus's resemblance is divided by its share of the training, and its error with it.
    assert_alike(lstm, unrounded, 0.03, of_resemblance=0.08)


def test_a_line_is_rounded_alike_whatever_shares_its_call(lstm):
    text = "他们当时正在研究长江流域的气候变化，他說的確實在理ok？2024年"
    lines = ["".join(random.Random(seed).sample(text, 17 + seed % 2)) for seed in range(40)]
    for line, rows in zip(lines, Engine(lstm).batch(lines), strict=True):
        for name, alone in Engine(lstm).compare(line).items():
            assert np.array_equal(alone.probabilities, rows[name].probabilities)


@pytest.mark.parametrize("shape", SHAPES)
def test_an_exported_lstm_is_read_back(shape, tmp_path):
    torch.manual_seed(0)
    network = LstmNetwork(LstmShape(rows=3, unigrams=9, bigrams=9, **shape)).eval()
    for weight in network.row_weights():
        torch.nn.init.normal_(weight, std=0.1)
    export_lstm(network, tmp_path)

    read, weights = lstm_weights(network, tmp_path), network.learned_weights()

    assert read.keys() == weights.keys()
    for name, weight in weights.items():
        assert torch.allclose(read[name], weight, atol=0.005 if "grams" in name else 1e-6), name


def test_the_served_bert_computes_what_torch_does(bert):
    assert_alike(bert, load_bert(model_folder("bert"), torch.device("cpu")), 1e-4)
