"""What the two networks share: one call signature, and tags as gap probabilities."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from cijie.core.models.features import FULL

TAGS = "BMES"


class Network(nn.Module):
    """Gives tag logits (batch, rows, units, 4) and criterion logits (batch, criteria).

    The inputs are those of `NetworkInputs` with a batch axis in front, and the sequences' lengths.
    """

    def row_weights(self) -> list[nn.Parameter]:
        """The weights of which each row has a slice to itself."""
        raise NotImplementedError

    def learned_weights(self) -> dict[str, Tensor]:
        return {name: p.detach() for name, p in self.named_parameters() if p.requires_grad}

    def load_learned_weights(self, weights: Mapping[str, Tensor]) -> None:
        if weights.keys() != self.learned_weights().keys():
            raise ValueError("The weights were learned by a network of another shape.")
        self.load_state_dict(weights, strict=False)


def to_fraction(features: Tensor) -> Tensor:
    return features.float() * (1 / FULL)


def unpadded(lengths: Tensor, width: int) -> Tensor:
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def gap_probabilities(tag_logits: Tensor) -> Tensor:
    """The mean of P(E or S) on a gap's left and P(B or S) on its right."""
    tags = tag_logits.float().softmax(-1)
    sides = tags @ tags.new_tensor([[0, 0.5], [0, 0], [0.5, 0], [0.5, 0.5]])
    ends, begins = sides[..., 0], sides[..., 1]
    return ends + torch.cat([begins[..., 1:], ends[..., -1:]], dim=-1)


def tag_probabilities(gaps: Tensor) -> Tensor:
    """The B, M, E and S targets that the gaps on both sides of each unit imply."""
    before = nn.functional.pad(gaps[..., :-1], (1, 0), value=1.0)
    tags = [before * (1 - gaps), (1 - before) * (1 - gaps), (1 - before) * gaps, before * gaps]
    return torch.stack(tags, dim=-1)
