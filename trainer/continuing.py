"""Training that goes on from a finished model, for all of it or for some of its rows."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from torch import nn

from cijie.core.errors import CijieError
from cijie.core.models.bert.base import base_folder
from cijie.core.models.bert.shape import BertShape
from cijie.core.models.manifest import ADAPTER, Manifest
from cijie.core.models.vocabulary import Vocabulary
from cijie.core.networks.base import Network
from cijie.core.networks.bert import BertNetwork
from cijie.core.networks.importing import lstm_weights
from cijie.core.networks.lstm import EMBEDDINGS, LstmNetwork, LstmShape
from cijie.trainer.building import AnyNetwork
from cijie.trainer.data.batches import BatchMaker
from cijie.trainer.data.sampling import plan_batches
from cijie.trainer.recipes import Recipe
from cijie.trainer.recounting import vocabulary_of
from cijie.trainer.slimming import WIDTHS, slimmed

_OBSERVED_BATCHES = 50


def fitted(recipe: Recipe, folder: Path, earlier: Manifest) -> Recipe:
    """The recipe for going on from a model. An `lstm` keeps each width that is not set anew."""
    if earlier.kind != recipe.kind:
        raise CijieError(
            "The model in {folder} is of the kind {kind}. Choose a preset of its kind.",
            folder=folder,
            kind=earlier.kind,
        )
    planned, shape = recipe.settings(), _without_dropout(earlier)
    for name in shape.keys() & WIDTHS:
        if recipe.imitating and 0 < planned[name] < shape[name]:
            shape[name] = planned[name]
        elif planned[name] == getattr(LstmShape, name):
            planned[name] = shape[name]
    if changed := [name for name, value in shape.items() if planned.get(name, value) != value]:
        raise CijieError(
            "The model in {folder} has another shape ({names}). Use the settings in its manifest.",
            folder=folder,
            names=", ".join(changed),
        )
    return replace(recipe, shape=replace(recipe.shape, **shape))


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


def imitator(start: Network, maker: BatchMaker) -> LstmNetwork:
    assert isinstance(start, LstmNetwork)
    assert isinstance(maker.recipe.shape, LstmShape)
    plan = islice(enumerate(plan_batches(maker.text, maker.recipe)), _OBSERVED_BATCHES)
    return slimmed(start, maker.recipe.shape, (maker[planned] for planned in plan))


def only_row_weights(network: Network) -> AbstractContextManager[None]:
    """Freeze all that the rows share. A row that gets no text then stays as it is."""
    kept = set(network.row_weights())
    return _frozen([w for w in network.parameters() if w.requires_grad and w not in kept])


def same_embeddings(network: Network) -> AbstractContextManager[None]:
    return _frozen([w for name, w in network.named_parameters() if name.startswith(EMBEDDINGS)])


@contextmanager
def _frozen(weights: Sequence[nn.Parameter]) -> Iterator[None]:
    for weight in weights:
        weight.requires_grad_(False)
    try:
        yield
    finally:
        for weight in weights:
            weight.requires_grad_(True)


def _without_dropout(model: Manifest) -> dict[str, Any]:
    return {name: value for name, value in model.network.items() if "dropout" not in name}
