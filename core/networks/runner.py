"""Runs a network in torch, in padded batches: in training, for teaching, and on GPUs."""

from collections.abc import Iterable
from pathlib import Path

import torch

from cijie.core.arrays import Floats, Ints
from cijie.core.batching import batches_by_length
from cijie.core.criteria import UNC
from cijie.core.errors import CijieError
from cijie.core.models.bert.base import base_folder
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.manifest import COUNTS, VOCABULARY, Manifest
from cijie.core.models.model import NeuralModel
from cijie.core.models.runners import NetworkInputs, WholeRunner
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.models.windows import Windows
from cijie.core.networks.base import Network, gap_probabilities
from cijie.core.networks.bert import BertNetwork


class TorchRunner(WholeRunner):
    def __init__(self, network: Network, *, mixed_precision: bool) -> None:
        self._network = network
        self._mixed_precision = mixed_precision

    @torch.no_grad()
    def read(
        self, inputs: NetworkInputs, windows: Windows
    ) -> Iterable[tuple[Ints, Floats, Floats]]:
        device = next(self._network.parameters()).device
        on_gpu = device.type == "cuda"
        tensors = (torch.as_tensor(array).to(device) for array in inputs)
        symbols, bigrams, shared, own, rows, script = tensors
        for batch in batches_by_length(windows.lengths, (96_000 if on_gpu else 4_000) // len(rows)):
            lengths = windows[batch].lengths
            at = torch.as_tensor(windows[batch].padded(lengths.max()), device=device)
            with torch.autocast(device.type, enabled=on_gpu and self._mixed_precision):
                tags, guesses = self._network(
                    symbols[at],
                    bigrams[at],
                    shared[at],
                    own[:, at].transpose(0, 1),
                    rows[None],
                    script[batch],
                    torch.as_tensor(lengths, device=device),
                )
            resemblance = guesses.float().softmax(-1)
            yield batch, gap_probabilities(tags).cpu().numpy(), resemblance.cpu().numpy()


def load_bert(
    folder: Path, device: torch.device | str, *, mixed_precision: bool = False
) -> NeuralModel:
    """A `bert` folder run by torch. At full precision it computes what the served model does."""
    if device == "cuda" and not torch.cuda.is_available():
        raise CijieError("torch finds no GPU on this machine. Leave out --gpu.")
    manifest = Manifest.load(folder)
    if manifest.kind != "bert":
        raise CijieError("{folder} is not a bert model.", folder=folder)
    network = BertNetwork.load(folder, base_folder()).to(device)
    return NeuralModel(
        folder.name,
        manifest,
        Lexicon.load(folder / COUNTS, (*manifest.criteria, UNC)),
        Vocabulary.load(folder / VOCABULARY),
        TorchRunner(network, mixed_precision=mixed_precision),
    )
