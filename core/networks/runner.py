"""Runs a network in torch, in padded batches: for dev scores in training, and for teaching."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import torch

from core.arrays import Floats, Ints
from core.models.model import NetworkInputs
from core.models.windows import Window
from core.networks.base import Network, gap_probabilities
from core.networks.lstm import LstmNetwork


def batches_by_length(lengths: Ints, units: int) -> Iterator[Ints]:
    """Indices of sequences of like length, in groups of about `units` with their padding."""
    order = np.argsort(-lengths, kind="stable")
    first = 0
    while first < len(order):
        size = max(units // int(lengths[order[first]]), 1)
        yield order[first : first + size]
        first += size


class TorchRunner:
    def __init__(self, network: Network, unc_row: int) -> None:
        self._network = network
        self._unc_row = unc_row

    @torch.no_grad()
    def __call__(
        self, inputs: NetworkInputs, windows: Sequence[Window]
    ) -> Iterable[tuple[Ints, Floats, Floats]]:
        device = next(self._network.parameters()).device
        on_gpu = device.type == "cuda"
        symbols, bigrams, shared, own, rows, script = (
            torch.as_tensor(x).to(device) for x in inputs
        )
        asked = inputs.rows.tolist()
        step = len(asked) if isinstance(self._network, LstmNetwork) else 1
        guessing = (asked.index(self._unc_row) if self._unc_row in asked else 0) // step
        starts, ends, _, _ = np.array(windows).T
        for batch in batches_by_length(ends - starts, 32_000 if on_gpu else 2_000):
            lengths = (ends - starts)[batch]
            offsets = starts[batch, None] + np.arange(lengths.max())
            at = torch.as_tensor(offsets.clip(max=len(symbols) - 1), device=device)
            text = symbols[at], bigrams[at], shared[at]
            rest = script[batch], torch.as_tensor(lengths, device=device)
            passes = []
            for first in range(0, len(asked), step):
                group = slice(first, first + step)
                row_inputs = own[group][:, at].transpose(0, 1), rows[group].expand(len(batch), -1)
                with torch.autocast(device.type, torch.bfloat16, enabled=on_gpu):
                    passes.append(self._network(*text, *row_inputs, *rest))
            gaps = torch.cat([gap_probabilities(tags) for tags, _ in passes], 1).cpu().numpy()
            guesses = passes[guessing][1].float().softmax(-1).cpu().numpy()
            yield batch, gaps, guesses
