"""Training that goes on from a finished model, for all of it or for some of its rows."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from safetensors.torch import load_file

from cijie.core.errors import CijieError
from cijie.core.models.manifest import ADAPTER, NETWORK, VOCABULARY, Manifest
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.base import Network
from cijie.core.networks.importing import lstm_weights
from cijie.core.networks.lstm import LstmNetwork


def start_from(folder: Path, planned: Manifest, network: Network, vocabulary: Vocabulary) -> None:
    """Give a fresh network the weights in `folder`, which must fit it."""
    earlier = Manifest.load(folder)
    if earlier.kind != planned.kind:
        raise CijieError(
            "The model in {folder} is of the kind {kind}. Choose a preset of its kind.",
            folder=folder,
            kind=earlier.kind,
        )
    if changed := _differences(earlier.data, planned.data):
        raise CijieError(
            "The model in {folder} was trained on other text ({names}). Use the same corpora.",
            folder=folder,
            names=", ".join(changed),
        )
    changed = [n for n in _differences(earlier.network, planned.network) if "dropout" not in n]
    if changed or Vocabulary.load(folder / VOCABULARY) != vocabulary:
        raise CijieError(
            "The model in {folder} has another shape ({names}). Use the settings in its manifest.",
            folder=folder,
            names=", ".join(changed or [VOCABULARY]),
        )
    if isinstance(network, LstmNetwork):
        network.load_learned_weights(lstm_weights(network, folder / NETWORK))
    else:
        network.load_learned_weights(load_file(folder / ADAPTER))


@contextmanager
def only_row_weights(network: Network) -> Iterator[None]:
    """Freeze all that the rows share. A row that gets no text then stays as it is."""
    kept = set(network.row_weights())
    frozen = [w for w in network.parameters() if w.requires_grad and w not in kept]
    for weight in frozen:
        weight.requires_grad_(False)
    try:
        yield
    finally:
        for weight in frozen:
            weight.requires_grad_(True)


def _differences(one: Mapping[str, object], other: Mapping[str, object]) -> list[str]:
    return [key for key in {**one, **other} if one.get(key) != other.get(key)]
