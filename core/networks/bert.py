"""Chou et al.'s input-hint BERT, `[CLS] [k] x [SEP]`, with Sun's dictionary interface added.

`core/models/bert/graph.py` computes the same for serving, so the two change together.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file
from torch import Tensor, nn

from cijie.core.models.bert.shape import ADAPTER_SCALE, CLS, PREFIX, SEP, STATE_SCALE, BertShape
from cijie.core.models.features import CORPUS_FEATURES, USER_FEATURES
from cijie.core.models.manifest import ADAPTER, Manifest
from cijie.core.networks.base import TAGS, Network, to_fraction, unpadded

_SHARED_FEATURES = CORPUS_FEATURES + USER_FEATURES
_ROW_FEATURES = CORPUS_FEATURES + 2  # and the script


class BertNetwork(Network):
    def __init__(self, shape: BertShape, base: Path) -> None:
        super().__init__()
        self.shape = shape
        self.bert: Any = _load_base(shape, base)
        size = self.bert.config.hidden_size
        self.base_symbols: int = self.bert.config.vocab_size
        self.added = nn.Embedding(shape.added_symbols, size)
        self.hints = nn.Embedding(shape.rows, size)
        self.hint_slot = nn.Parameter(torch.zeros(size))
        nn.init.normal_(self.hints.weight, std=0.02)
        self.dropout = nn.Dropout(shape.dropout)
        self.to_tags = nn.Linear(size, len(TAGS))
        self.classifier = nn.Linear(size, shape.rows - 1)
        if shape.interface:
            # These start at zero, so that training starts from the pretrained model.
            self.row_everywhere = nn.Embedding(shape.rows, size)
            self.from_shared = nn.Linear(_SHARED_FEATURES, size, bias=False)
            self.from_row = nn.Linear(_ROW_FEATURES, size, bias=False)
            for layer in (self.row_everywhere, self.from_shared, self.from_row):
                nn.init.zeros_(layer.weight)
            evidence = size + _SHARED_FEATURES + _ROW_FEATURES
            self.second_opinion = nn.Sequential(
                nn.Linear(evidence, 128), nn.GELU(), nn.Linear(128, len(TAGS))
            )

    @classmethod
    def load(cls, folder: Path, base: Path) -> Self:
        """A trained model for inference, with its adapter merged into the base."""
        self = cls(BertShape(**Manifest.load(folder).network), base)
        self.load_learned_weights(load_file(folder / ADAPTER))
        if self.shape.rank:
            self.bert = self.bert.merge_and_unload()
        return self.eval().requires_grad_(False)

    def row_weights(self) -> list[nn.Parameter]:
        tables = [self.hints, self.row_everywhere] if self.shape.interface else [self.hints]
        return [weight for table in tables for weight in table.parameters()]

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
        lengths: Tensor,
    ) -> tuple[Tensor, Tensor]:
        own, shared = to_fraction(own), to_fraction(shared)
        embedded = self._embed(symbols)
        by_unit = torch.zeros_like(own[..., :1])
        if self.shape.interface:
            # Only [UNC] is told the script, so that named rows cut both scripts alike.
            flags = to_fraction(script)[:, None] * (rows == self.shape.rows - 1)[..., None]
            own = torch.cat([own, by_unit + flags[:, :, None]], dim=-1)
            embedded = embedded + self.from_shared(shared)
            by_unit = self.from_row(own) + self.row_everywhere(rows)[:, :, None]
        by_unit = by_unit * unpadded(lengths, symbols.shape[1])[:, None, :, None]
        is_hint = torch.arange(symbols.shape[1] + PREFIX + 1, device=rows.device) == PREFIX - 1
        steering = nn.functional.pad(by_unit, (0, 0, PREFIX, 1))
        steering = steering + self.hints(rows)[:, :, None] * is_hint[:, None]

        states = self.dropout(self._encode(embedded, steering, lengths))
        units = states[:, :, PREFIX:-1]
        tags = self.to_tags(units)
        if self.shape.interface:
            evidence = [units, own, shared[:, None].expand(-1, own.shape[1], -1, -1)]
            tags = tags + self.second_opinion(torch.cat(evidence, dim=-1))
        # Only under [UNC], the last row if it is asked for, is the criterion a real guess.
        is_last = rows == rows.amax(dim=1, keepdim=True)
        return tags, self.classifier((states[:, :, PREFIX - 1] * is_last[..., None]).sum(1))

    def _embed(self, symbols: Tensor) -> Tensor:
        base = self.bert.embeddings.word_embeddings(symbols.clamp(max=self.base_symbols - 1))
        added = self.added((symbols - self.base_symbols).clamp(min=0))
        return torch.where((symbols < self.base_symbols)[..., None], base, added)

    def _encode(self, embedded: Tensor, steering: Tensor, lengths: Tensor) -> Tensor:
        """States by sequence, row and position. `steering` is what tells the rows apart."""
        words = self.bert.embeddings.word_embeddings.weight
        blank = torch.zeros_like(embedded[:, :1])
        frame = [blank + words[CLS], blank + self.hint_slot, embedded, blank + words[SEP]]
        states = torch.cat(frame, dim=1)
        width = states.shape[1]
        states = torch.where(unpadded(lengths + PREFIX, width)[..., None], states, words[SEP])
        mask = unpadded(lengths + PREFIX + 1, width)[:, None, None]
        row_mask = mask.repeat_interleave(steering.shape[1], dim=0)

        layers = list(self.bert.encoder.layer)
        shared_layers = self.shape.first_steered_layer
        if shared_layers:
            states = self.bert.embeddings(inputs_embeds=states)
            for layer in layers[:shared_layers]:
                states = layer(states, mask)
            states = (states[:, None] + STATE_SCALE * steering).flatten(0, 1)
        else:
            states = self.bert.embeddings(inputs_embeds=(states[:, None] + steering).flatten(0, 1))
        for layer in layers[shared_layers:]:
            states = layer(states, row_mask)
        return torch.reshape(states, steering.shape)


def _load_base(shape: BertShape, folder: Path) -> Any:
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
        return bert.float()
    targets = ["query", "key", "value", "dense"]
    adapter = LoraConfig(
        r=shape.rank, lora_alpha=ADAPTER_SCALE * shape.rank, target_modules=targets
    )
    adapted: Any = get_peft_model(bert.float(), adapter)
    for module in adapted.modules():
        if hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False  # mixed precision would only cast it back
    return adapted
