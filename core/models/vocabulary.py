"""Symbols and pairs of symbols to embedding rows. Ids are looked up, so nothing is retokenised."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from cijie.core.arrays import Ints, Symbols, code_points, text_of
from cijie.core.models.lexicon import Hits, Lexicon
from cijie.core.text.folding import LOOK_ALIKES, fold


@dataclass(frozen=True)
class Vocabulary:
    ids: Mapping[str, int]
    unknown: int
    # Format 1 does not list its pairs: they are those that its counts have this often.
    bigram_minimum: int = 0
    bigrams: str = ""  # the pairs that have an embedding, end to end, from row 1 on

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_text(encoding="utf-8")))

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), ensure_ascii=False), encoding="utf-8")

    @cached_property
    def _table(self) -> Ints:
        # A vocabulary from before radicals were folded may have a character only as its radical.
        ids = {fold(symbol): self.ids[symbol] for symbol in LOOK_ALIKES if symbol in self.ids}
        ids.update(self.ids)
        codes = list(map(ord, ids))
        table = np.full(max(codes) + 2, self.unknown, dtype=np.int64)
        table[codes] = list(ids.values())
        return table

    def encode(self, symbols: Symbols) -> Ints:
        return self._table.take(symbols, mode="clip")

    def listing_bigrams(self, lexicon: Lexicon) -> Self:
        """With its pairs spelt out from its own lexicon, so that it fits any other as well."""
        if not self.bigram_minimum:
            return self
        pooled = lexicon.counts(lexicon.rows[-1])
        first, end = lexicon.index.first_entries[1:3]
        is_pair = (pooled.entries >= first) & (pooled.entries < end)
        frequent = pooled.entries[is_pair & (pooled.seen >= self.bigram_minimum)]
        pairs = lexicon.index.strings[1][frequent - first]
        return replace(self, bigram_minimum=0, bigrams=text_of(pairs.ravel()))

    def bigram_table(self, lexicon: Lexicon) -> Ints:
        """The bigram id of each lexicon entry, or 0."""
        pairs = code_points(self.listing_bigrams(lexicon).bigrams).reshape(-1, 2)
        numbers, entries = lexicon.index.find_each(pairs)
        table = np.zeros(len(lexicon.index), dtype=np.int64)
        table[entries] = numbers + 1
        return table


def bigram_ids(hits: Sequence[Hits], table: Ints, size: int) -> Ints:
    """For each unit, the ids of the pair that ends there and the pair that begins there."""
    _, positions, entries = hits[1]
    ids = np.zeros((size, 2), dtype=np.int64)
    ids[positions + 1, 0] = ids[positions, 1] = table[entries]
    return ids
