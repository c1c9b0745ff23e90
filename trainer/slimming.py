"""A slimmer `lstm` from what counts most in a finished one. Imitation then mends the loss."""

import torch
from torch import Tensor

from cijie.core.networks.lstm import LstmNetwork, LstmShape

WIDTHS = ("bottleneck", "hidden", "head_size")

_WAYS = ("rightward", "leftward")
_GATES = 4

_Weights = dict[str, Tensor]


def slimmed(wide: LstmNetwork, shape: LstmShape) -> LstmNetwork:
    """`shape` is the wide network's, but for smaller `WIDTHS`."""
    weights = wide.learned_weights()
    if shape.bottleneck < wide.shape.bottleneck:
        _slim_bottleneck(weights, shape.bottleneck)
    if shape.head_size < wide.shape.head_size:
        _slim_heads(weights, shape.head_size)
    if shape.hidden < wide.shape.hidden:
        _slim_states(weights, shape.hidden)
    network = LstmNetwork(shape)
    network.load_learned_weights(weights)
    return network


def _slim_bottleneck(weights: _Weights, size: int) -> None:
    """The way from the inputs to the gates is linear, so it keeps its largest singular vectors."""
    to_gates = torch.cat([weights[f"{way}.weight_ih_l0"] for way in _WAYS])
    left, values, right = torch.linalg.svd(to_gates @ weights["narrow.weight"], full_matrices=False)
    values, biases = values[:size], to_gates @ weights["narrow.bias"]
    # Both factors stay about as large as they were, so that one learning rate suits them.
    scales = (values / values.mean()).sqrt() * weights["narrow.weight"].norm(dim=1).mean()
    weights["narrow.weight"] = right[:size] * scales[:, None]
    weights["narrow.bias"] = torch.zeros(size)
    matrices = left[:, :size] * values / scales
    for way, matrix, bias in zip(_WAYS, matrices.chunk(2), biases.chunk(2), strict=True):
        weights[f"{way}.weight_ih_l0"] = matrix
        weights[f"{way}.bias_ih_l0"] = weights[f"{way}.bias_ih_l0"] + bias


def _slim_heads(weights: _Weights, size: int) -> None:
    to_tags = _by_row(weights, "to_tags")
    sway = (to_tags - to_tags.mean(-1, keepdim=True)).norm(dim=2)
    kept = _strongest((sway * _by_row(weights, "from_state").norm(dim=1)).sum(0), size)
    for name, weight in weights.items():
        if name.startswith(("from_state", "from_counts")):
            weights[name] = weight[..., kept]
        elif name in ("to_tags.shared", "to_tags.difference", "from_guess.weight"):
            weights[name] = weight[..., kept, :]


def _slim_states(weights: _Weights, size: int) -> None:
    """A feature of the state counts by how much the heads and the next step read it."""
    by_heads = _by_row(weights, "from_state").square().sum((0, 2))
    width, chosen = len(by_heads) // 2, []
    for number, (way, read) in enumerate(zip(_WAYS, by_heads.chunk(2), strict=True)):
        recurrent = f"{way}.weight_hh_l0"
        carried = weights[recurrent].square().sum(0)
        kept = _strongest(read / read.sum() + carried / carried.sum(), size)
        weights[recurrent] = weights[recurrent][:, kept]
        for name in [name for name in weights if name.startswith(way)]:
            weights[name] = weights[name].unflatten(0, (_GATES, width))[:, kept].flatten(0, 1)
        chosen.append(kept + number * width)
    states = torch.cat(chosen)
    for name in ("from_state.shared", "from_state.difference"):
        weights[name] = weights[name][..., states, :]
    means, highest, script = weights["classifier.0.weight"].split(2 * width, dim=1)
    weights["classifier.0.weight"] = torch.cat([means[:, states], highest[:, states], script], 1)


def _by_row(weights: _Weights, layer: str) -> Tensor:
    return weights[f"{layer}.shared"] + weights[f"{layer}.difference"]


def _strongest(strengths: Tensor, count: int) -> Tensor:
    return strengths.topk(count).indices.sort().values
