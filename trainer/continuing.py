"""Training that goes on from a finished model, for all of it or for some of its rows."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from cijie.core.errors import CijieError
from cijie.core.models.bert.base import base_folder
from cijie.core.models.bert.shape import BertShape
from cijie.core.models.manifest import ADAPTER, Manifest
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.base import Network
from cijie.core.networks.bert import BertNetwork
from cijie.core.networks.importing import lstm_weights
from cijie.core.networks.lstm import LstmNetwork
from cijie.trainer.building import AnyNetwork
from cijie.trainer.recipes import Recipe
from cijie.trainer.recounting import vocabulary_of


def check_start(folder: Path, earlier: Manifest, recipe: Recipe) -> None:
    if earlier.kind != recipe.kind:
        raise CijieError(
            "The model in {folder} is of the kind {kind}. Choose a preset of its kind.",
            folder=folder,
            kind=earlier.kind,
        )
    planned, shape = recipe.settings(), _without_dropout(earlier)
    if changed := [name for name, value in shape.items() if planned.get(name, value) != value]:
        raise CijieError(
            "The model in {folder} has another shape ({names}). Use the settings in its manifest.",
            folder=folder,
            names=", ".join(changed),
        )


def reopen(folder: Path, recipe: Recipe) -> tuple[AnyNetwork, Vocabulary]:
    """A finished model's network and vocabulary, with the recipe's dropout."""
    earlier = Manifest.load(folder)
    shape = replace(recipe.shape, **_without_dropout(earlier))
    network: AnyNetwork
    if isinstance(shape, BertShape):
        network = BertNetwork(shape, base_folder())
        network.load_learned_weights(load_file(folder / ADAPTER))
    else:
        network = LstmNetwork(shape)
        network.load_learned_weights(lstm_weights(network, folder))
    return network, vocabulary_of(folder, earlier)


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


def _without_dropout(model: Manifest) -> dict[str, Any]:
    return {name: value for name, value in model.network.items() if "dropout" not in name}
