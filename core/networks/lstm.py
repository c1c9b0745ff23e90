"""Sun's BiLSTM with its dictionary interface, and one output head for each row."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from cijie.core.models.features import CORPUS_FEATURES, USER_FEATURES
from cijie.core.networks.base import TAGS, Network, to_fraction, unpadded

EMBEDDINGS = ("unigrams", "bigrams")

_SCRIPT_FEATURES = 2


@dataclass(frozen=True)
class LstmShape:
    unigram_size: int = 64
    bigram_size: int = 32
    bigram_sides: int = 2  # the paper reads only the pair that ends at a unit
    bottleneck: int = 64  # narrows the input, which serving mostly pays for; 0 for none
    hidden: int = 96
    head_size: int = 64  # 0 gives the paper's linear head
    counts: bool = True  # whether the interface takes corpus counts beside a user's words
    input_dropout: float = 0.2
    output_dropout: float = 0.1
    # Set from the data.
    rows: int = 0
    unigrams: int = 0
    bigrams: int = 0


class RowLinear(nn.Module):
    """A linear layer for each row, as a shared one plus a difference, so small corpora borrow."""

    def __init__(self, rows: int, inputs: int, outputs: int) -> None:
        super().__init__()
        self.shared = nn.Parameter(torch.randn(inputs, outputs) * inputs**-0.5)
        self.difference = nn.Parameter(torch.zeros(rows, inputs, outputs))
        self.bias = nn.Parameter(torch.zeros(rows, 1, outputs))

    def forward(self, values: Tensor, rows: Tensor) -> Tensor:
        return values @ _pick(self.shared + self.difference, rows) + _pick(self.bias, rows)


def _pick(table: Tensor, rows: Tensor) -> Tensor:
    if not table.requires_grad or not torch.is_grad_enabled():
        return table[rows]
    # With a few rows picked many times over, a product has a far quicker gradient than indexing.
    chosen = nn.functional.one_hot(rows, len(table)).to(table.dtype) @ table.flatten(1)
    return chosen.view(*rows.shape, *table.shape[1:])


class LstmNetwork(Network):
    """The trunk never sees the row, so one pass serves all of them."""

    def __init__(self, shape: LstmShape) -> None:
        super().__init__()
        self.shape = shape
        self.unigrams = nn.Embedding(shape.unigrams, shape.unigram_size)
        self.bigrams = nn.Embedding(shape.bigrams, shape.bigram_size)
        nn.init.normal_(self.unigrams.weight, std=0.3)
        nn.init.normal_(self.bigrams.weight, std=0.03)
        inputs = shape.unigram_size + shape.bigram_sides * shape.bigram_size
        inputs += USER_FEATURES + shape.counts * CORPUS_FEATURES
        self.narrow = nn.Linear(inputs, shape.bottleneck) if shape.bottleneck else nn.Identity()
        inputs = shape.bottleneck or inputs
        self.rightward = nn.LSTM(inputs, shape.hidden, batch_first=True)
        self.leftward = nn.LSTM(inputs, shape.hidden, batch_first=True)
        self.input_dropout = nn.Dropout(shape.input_dropout)
        self.output_dropout = nn.Dropout(shape.output_dropout)

        state, criteria = 2 * shape.hidden, shape.rows - 1
        self.classifier = nn.Sequential(
            nn.Linear(2 * state + _SCRIPT_FEATURES, 64), nn.ReLU(), nn.Linear(64, criteria)
        )
        width = shape.head_size or len(TAGS)
        self.from_state = RowLinear(shape.rows, state, width)
        self.from_counts = RowLinear(shape.rows, CORPUS_FEATURES, width) if shape.counts else None
        self.from_guess = nn.Linear(criteria, width, bias=False)
        self.to_tags = RowLinear(shape.rows, width, len(TAGS)) if shape.head_size else None

    def row_weights(self) -> list[nn.Parameter]:
        layers = (layer for layer in self.modules() if isinstance(layer, RowLinear))
        return [weight for layer in layers for weight in (layer.difference, layer.bias)]

    def forward(
        self,
        symbols: Tensor,
        bigrams: Tensor,
        shared: Tensor,
        own: Tensor,
        rows: Tensor,
        script: Tensor,
        lengths: Tensor,
    ) -> tuple[Tensor, Tensor]:
        states = self.read(self.embed(symbols, bigrams, shared), lengths)
        guess = self.classifier(torch.cat([_summary(states, lengths), to_fraction(script)], -1))

        hidden = self.from_state(self.output_dropout(states)[:, None], rows)
        if self.from_counts is not None:
            hidden = hidden + self.from_counts(to_fraction(own), rows)
        # Only [UNC] hears the guess, and through it the script: named rows cut both scripts alike.
        is_unc = (rows == self.shape.rows - 1)[..., None, None]
        hidden = hidden + is_unc * self.from_guess(guess.softmax(-1))[:, None, None]
        return (hidden if self.to_tags is None else self.to_tags(hidden.relu(), rows)), guess

    def embed(self, symbols: Tensor, bigrams: Tensor, shared: Tensor) -> Tensor:
        pairs = self.bigrams(bigrams[..., : self.shape.bigram_sides]).flatten(2)
        embedded = self.input_dropout(torch.cat([self.unigrams(symbols), pairs], dim=-1))
        features = shared if self.shape.counts else shared[..., CORPUS_FEATURES:]
        return torch.cat([embedded, to_fraction(features)], dim=-1)

    def read(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        # cuDNN's mixed precision is float16, whose small gradients would vanish unscaled.
        with torch.autocast(inputs.device.type, enabled=False):
            inputs = self.narrow(inputs)
            backwards = _reverse(self.leftward(_reverse(inputs, lengths))[0], lengths)
            return torch.cat([self.rightward(inputs)[0], backwards], dim=-1)


def _reverse(values: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each sequence, leaving its padding at the end."""
    order = lengths[:, None] - 1 - torch.arange(values.shape[1], device=values.device)
    return values.gather(1, (order % values.shape[1])[..., None].expand_as(values))


def _summary(states: Tensor, lengths: Tensor) -> Tensor:
    real = unpadded(lengths, states.shape[1])[..., None]
    mean = (states * real).sum(1) / lengths[:, None]
    return torch.cat([mean, states.masked_fill(~real, -1).amax(1)], dim=-1)
