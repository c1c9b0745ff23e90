"""Chou et al.'s input-hint BERT, `[CLS] [k] x [SEP]`, with Sun's dictionary interface added."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch import Tensor, nn

from core.models.features import CORPUS_FEATURES, USER_FEATURES
from core.models.manifest import ADAPTER, Manifest
from core.networks.base import TAGS, Network, to_fraction, unpadded

_CLS, _SEP = 101, 102
_PREFIX = 2  # [CLS] and the hint
_FEATURES = 2 * CORPUS_FEATURES + USER_FEATURES + 2


@dataclass(frozen=True)
class BertShape:
    layers: int = 12
    rank: int = 48  # of the LoRA adapter; 0 fine-tunes every weight
    dropout: float = 0.1
    interface: bool = True  # without it, this is exactly the paper's model
    # Set from the data.
    rows: int = 0
    added_symbols: int = 0


class BertNetwork(Network):
    def __init__(self, shape: BertShape, base: Path) -> None:
        super().__init__()
        self.shape = shape
        self.bert: Any = _load_base(shape, base)
        size = self.bert.config.hidden_size
        self.base_symbols = self.bert.config.vocab_size
        self.added = nn.Embedding(shape.added_symbols, size)
        self.hints = nn.Embedding(shape.rows, size)
        nn.init.normal_(self.hints.weight, std=0.02)
        self.dropout = nn.Dropout(shape.dropout)
        self.to_tags = nn.Linear(size, len(TAGS))
        self.classifier = nn.Linear(size, shape.rows - 1)
        if shape.interface:
            # Both start at zero, so that training starts from the pretrained model.
            self.row_everywhere = nn.Embedding(shape.rows, size)
            self.from_features = nn.Linear(_FEATURES, size, bias=False)
            nn.init.zeros_(self.row_everywhere.weight)
            nn.init.zeros_(self.from_features.weight)
            self.second_opinion = nn.Sequential(
                nn.Linear(size + _FEATURES, 128), nn.GELU(), nn.Linear(128, len(TAGS))
            )

    @classmethod
    def load(cls, folder: Path, base: Path) -> Self:
        """A trained model for inference, with its adapter merged into the base."""
        self = cls(BertShape(**Manifest.load(folder).network), base)
        self.load_learned_weights(load_file(folder / ADAPTER))
        if self.shape.rank:
            self.bert = self.bert.merge_and_unload()
        return self.eval().requires_grad_(False)

    def start_added_symbols_from(self, base_ids: Sequence[int]) -> None:
        with torch.no_grad():
            self.added.weight.copy_(self.bert.embeddings.word_embeddings.weight[list(base_ids)])

    def forward(
        self,
        symbols: Tensor,
        bigrams: Tensor,
        shared: Tensor,
        own: Tensor,
        rows: Tensor,
        script: Tensor,
        lengths: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        row = rows[:, 0]  # the hint is an input, so each row takes a pass of its own
        embedded = self._embed(symbols)
        if self.shape.interface:
            # Only [UNC] is told the script, so that named rows cut both scripts alike.
            flag = to_fraction(script) * (row == self.shape.rows - 1)[:, None]
            flags = flag[:, None].expand(-1, symbols.shape[1], -1)
            features = torch.cat([to_fraction(own[:, 0]), to_fraction(shared), flags], dim=-1)
            embedded = embedded + self.from_features(features) + self.row_everywhere(row)[:, None]

        states = self.dropout(self._encode(embedded, row, lengths))
        by_unit = states[:, _PREFIX:-1]
        tags = self.to_tags(by_unit)
        if self.shape.interface:
            tags = tags + self.second_opinion(torch.cat([by_unit, features], dim=-1))
        return tags[:, None], self.classifier(states[:, _PREFIX - 1])

    def _embed(self, symbols: Tensor) -> Tensor:
        base = self.bert.embeddings.word_embeddings(symbols.clamp(max=self.base_symbols - 1))
        added = self.added((symbols - self.base_symbols).clamp(min=0))
        return torch.where((symbols < self.base_symbols)[..., None], base, added)

    def _encode(self, embedded: Tensor, row: Tensor, lengths: Tensor | None) -> Tensor:
        words = self.bert.embeddings.word_embeddings
        first, last = (words(torch.full_like(row, id_))[:, None] for id_ in (_CLS, _SEP))
        sequence = torch.cat([first, self.hints(row)[:, None], embedded, last], dim=1)
        mask = None
        if lengths is not None:
            width = sequence.shape[1]
            sequence = torch.where(unpadded(lengths + _PREFIX, width)[..., None], sequence, last)
            mask = unpadded(lengths + _PREFIX + 1, width)[:, None, None]
        states: Tensor = self.bert.embeddings(inputs_embeds=sequence)
        for layer in self.bert.encoder.layer:
            states = layer(states, mask)
        return states


def _load_base(shape: BertShape, folder: Path) -> nn.Module:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Read at half precision, so that a half-size copy of the base gives the very same model.
    bert: Any = transformers.BertModel.from_pretrained(
        folder,
        dtype=torch.float16,
        add_pooling_layer=False,
        attn_implementation="sdpa",
        num_hidden_layers=shape.layers,
        hidden_dropout_prob=shape.dropout,
        attention_probs_dropout_prob=shape.dropout,
    )
    if not shape.rank:
        return bert.float()  # type: ignore[no-any-return]
    targets = ["query", "key", "value", "dense"]
    adapter = LoraConfig(r=shape.rank, lora_alpha=2 * shape.rank, target_modules=targets)
    adapted = get_peft_model(bert.float(), adapter)
    for module in adapted.modules():
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False  # mixed precision would only cast it back
    return adapted
