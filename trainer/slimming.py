"""A slimmer `lstm` from what counts most in a finished one. Imitation then mends the loss."""

from collections.abc import Iterable

import torch
from torch import Tensor

from cijie.core.networks.base import unpadded
from cijie.core.networks.lstm import LstmNetwork, LstmShape
from cijie.trainer.data.batches import Batch

WIDTHS = ("bottleneck", "hidden", "head_size")

_WAYS = ("rightward", "leftward")
_GATES = 4
_LEAST_VARIANCE = 1e-5  # so that a feature that never moves still has an inverse

_Weights = dict[str, Tensor]


@torch.no_grad()
def slimmed(wide: LstmNetwork, shape: LstmShape, batches: Iterable[Batch]) -> LstmNetwork:
    """`shape` is the wide network's, but for smaller `WIDTHS`. The batches show what it uses."""
    weights = wide.learned_weights()
    narrowed, states = _observed(wide, batches)
    if shape.bottleneck < wide.shape.bottleneck:
        _slim_bottleneck(weights, narrowed, shape.bottleneck)
    if shape.head_size < wide.shape.head_size:
        _slim_heads(weights, shape.head_size)
    if shape.hidden < wide.shape.hidden:
        _slim_states(weights, states, shape.hidden)
    network = LstmNetwork(shape)
    network.load_learned_weights(weights)
    return network


def _observed(network: LstmNetwork, batches: Iterable[Batch]) -> tuple[Tensor, Tensor]:
    """The bottleneck's outputs and the states, by unit and feature."""
    narrowed, states = [], []
    for symbols, bigrams, shared, *_, lengths in (batch.inputs for batch in batches):
        real = unpadded(lengths, symbols.shape[1])
        inputs = network.embed(symbols, bigrams, shared)
        narrowed.append(network.narrow(inputs)[real])
        states.append(network.read(inputs, lengths)[real])
    return torch.cat(narrowed), torch.cat(states)


def _slim_bottleneck(weights: _Weights, narrowed: Tensor, size: int) -> None:
    """The way from the inputs to the gates is linear, so it keeps its principal components."""
    to_gates = torch.cat([weights[f"{way}.weight_ih_l0"] for way in _WAYS])
    mean, spread = narrowed.mean(0), torch.linalg.cholesky(_covariance(narrowed))
    components, sizes, _ = torch.linalg.svd(to_gates @ spread, full_matrices=False)
    # The outputs stay about as large as they were, so that one learning rate suits all layers.
    components, scales = components[:, :size], sizes[:size] / narrowed.std()
    projection = components.T @ to_gates / scales[:, None]
    weights["narrow.weight"] = projection @ weights["narrow.weight"]
    weights["narrow.bias"] = projection @ (weights["narrow.bias"] - mean)
    matrices, biases = (components * scales).chunk(2), (to_gates @ mean).chunk(2)
    for way, matrix, bias in zip(_WAYS, matrices, biases, strict=True):
        weights[f"{way}.weight_ih_l0"] = matrix
        weights[f"{way}.bias_ih_l0"] = weights[f"{way}.bias_ih_l0"] + bias


def _slim_heads(weights: _Weights, size: int) -> None:
    to_tags = _by_row(weights, "to_tags")
    sway = (to_tags - to_tags.mean(-1, keepdim=True)).norm(dim=2)
    strengths = (sway * _by_row(weights, "from_state").norm(dim=1)).sum(0)
    kept = strengths.topk(size).indices.sort().values
    for name, weight in weights.items():
        if name.startswith(("from_state", "from_counts")):
            weights[name] = weight[..., kept]
        elif name in ("to_tags.shared", "to_tags.difference", "from_guess.weight"):
            weights[name] = weight[..., kept, :]


def _slim_states(weights: _Weights, states: Tensor, size: int) -> None:
    """Whatever read a dropped feature of the state reads its regression on the kept ones."""
    by_heads = _by_row(weights, "from_state").square().sum((0, 2)).chunk(2)
    width, parts = states.shape[1] // 2, []
    for number, (way, seen) in enumerate(zip(_WAYS, states.chunk(2, dim=1), strict=True)):
        recurrent, covariance = weights[f"{way}.weight_hh_l0"], _covariance(seen)
        read, carried = by_heads[number], recurrent.square().sum(0)
        kept = _least_replaceable(read / read.sum() + carried / carried.sum(), covariance, size)
        slopes = torch.linalg.solve(covariance[kept][:, kept], covariance[kept])
        intercepts = seen.mean(0) - seen.mean(0)[kept] @ slopes
        weights[f"{way}.weight_hh_l0"] = recurrent @ slopes.T
        weights[f"{way}.bias_hh_l0"] = weights[f"{way}.bias_hh_l0"] + recurrent @ intercepts
        for name in [name for name in weights if name.startswith(way)]:
            weights[name] = weights[name].unflatten(0, (_GATES, width))[:, kept].flatten(0, 1)
        parts.append((kept + number * width, slopes, intercepts))
    each_kept, each_slopes, each_intercepts = zip(*parts, strict=True)
    kept, slopes = torch.cat(each_kept), torch.block_diag(*each_slopes)
    shift = torch.cat(each_intercepts) @ _by_row(weights, "from_state")
    weights["from_state.bias"] = weights["from_state.bias"] + shift[:, None]
    for name in ("from_state.shared", "from_state.difference"):
        weights[name] = slopes @ weights[name]
    means, highest, script = weights["classifier.0.weight"].split(2 * width, dim=1)
    weights["classifier.0.weight"] = torch.cat([means @ slopes.T, highest[:, kept], script], 1)


def _least_replaceable(use: Tensor, covariance: Tensor, count: int) -> Tensor:
    """Drops one by one. A feature counts by its use, times what the others do not tell of it."""
    kept = torch.arange(len(use))
    while len(kept) > count:
        unexplained = 1 / covariance[kept][:, kept].inverse().diag()
        kept = kept[kept != kept[(use[kept] * unexplained).argmin()]]
    return kept


def _covariance(features: Tensor) -> Tensor:
    return features.T.cov() + _LEAST_VARIANCE * torch.eye(features.shape[1])


def _by_row(weights: _Weights, layer: str) -> Tensor:
    return weights[f"{layer}.shared"] + weights[f"{layer}.difference"]
