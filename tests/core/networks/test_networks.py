import numpy as np
import pytest
import torch

from cijie.core.engine import Engine
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.loading import model_folder
from cijie.core.models.manifest import COUNTS, VOCABULARY
from cijie.core.models.model import NeuralModel
from cijie.core.models.runtime import OnnxRunner
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.base import gap_probabilities, tag_probabilities
from cijie.core.networks.export import export_compact, trace
from cijie.core.networks.importing import lstm_weights
from cijie.core.networks.lstm import LstmNetwork, LstmShape
from cijie.core.networks.runner import TorchRunner, load_bert

# Equal lengths share a call in ONNX Runtime, and unequal ones are padded in torch.
LINES = ["研究生命的起源", "南京市长江大桥", "他說的確實在理，ok？", "好"]


def assert_alike(one, other, tolerance):
    for ours, theirs in zip(
        *(Engine(m).batch(LINES, ["UD", "UNC"]) for m in (one, other)), strict=True
    ):
        for name, row in ours.items():
            assert row.probabilities == pytest.approx(theirs[name].probabilities, abs=tolerance)
            assert dict(row.resemblance) == pytest.approx(
                dict(theirs[name].resemblance), abs=tolerance
            )


def test_tags_and_gaps_say_the_same():
    gaps = torch.tensor([[0.0, 0, 1, 1, 0, 1]])
    tags = tag_probabilities(gaps)
    assert "".join("BMES"[n] for n in tags.argmax(-1)[0]) == "BMESBE"
    assert np.allclose(gap_probabilities(tags.log()), gaps)


def test_an_exported_lstm_computes_what_was_trained(lstm, tmp_path):
    torch.manual_seed(0)
    network = LstmNetwork(LstmShape(**lstm.manifest.network)).eval()
    for weight in network.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    trace(network, tmp_path / "network.onnx")
    folder = model_folder("lstm")
    parts = Lexicon.load(folder / COUNTS, lstm.criteria), Vocabulary.load(folder / VOCABULARY)
    runners = (
        TorchRunner(network, mixed_precision=False),
        OnnxRunner(tmp_path / "network.onnx", is_large=False),
    )
    assert_alike(*(NeuralModel("lstm", lstm.manifest, *parts, run) for run in runners), 1e-4)


@pytest.mark.parametrize("shape", [{}, {"bottleneck": 0, "head_size": 0, "counts": False}])
def test_an_exported_lstm_is_read_back(shape, tmp_path):
    torch.manual_seed(0)
    network = LstmNetwork(LstmShape(rows=3, unigrams=9, bigrams=9, **shape)).eval()
    for weight in network.row_weights():
        torch.nn.init.normal_(weight, std=0.1)
        weight.data -= weight.data.mean(0)  # the file holds only its sum with the shared part
    export_compact(network, tmp_path / "network.onnx")

    read, weights = lstm_weights(network, tmp_path / "network.onnx"), network.learned_weights()

    assert read.keys() == weights.keys()
    for name, weight in weights.items():
        assert torch.allclose(read[name], weight, atol=0.005 if "grams" in name else 1e-6), name


def test_the_served_bert_computes_what_torch_does(bert):
    assert_alike(bert, load_bert(model_folder("bert"), torch.device("cpu")), 1e-4)
