"""A lexicon's counts for any stretches of one text, without making their strings."""

from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Ints
from cijie.core.models.lexicon import LONGEST_WORD, Lexicon
from cijie.core.text.units import Units


class Tallies(NamedTuple):
    """How a corpus treats each of some strings."""

    whole: Ints
    inside: Ints  # a longer word
    cut: Ints

    @property
    def seen(self) -> Ints:
        return self.whole + self.inside + self.cut


class StringCounts:
    def __init__(self, lexicon: Lexicon, units: Units) -> None:
        self.lexicon = lexicon
        hits = lexicon.index.find(units.symbols, units.ends_line)
        self._entries = np.unique(np.concatenate([[-1], *(found.entries for found in hits)]))
        # By length and first unit, a place in `_entries`. Place 0 stands for any unknown string.
        self._places = np.zeros((LONGEST_WORD + 2, len(units)), dtype=np.int32)
        for length, positions, entries in hits:
            self._places[length, positions] = self._entries.searchsorted(entries)
        self._tables: dict[str, Ints] = {}

    def of(self, row: str, firsts: Ints, pasts: Ints) -> Tallies:
        """Each stretch is given by its first unit and one past its last."""
        if row not in self._tables:
            self._tables[row] = self._table(row)
        places = self._places[np.minimum(pasts - firsts, LONGEST_WORD + 1), firsts]
        return Tallies(*self._tables[row].take(places, axis=1))

    def of_every(self, row: str, length: int) -> Tallies:
        """For the stretch of this length that starts at each unit."""
        firsts = np.arange(self._places.shape[1])
        return self.of(row, firsts, firsts + length)

    def _table(self, row: str) -> Ints:
        counts = self.lexicon.counts(row)
        slots = counts.entries.searchsorted(self._entries).clip(max=len(counts.entries) - 1)
        occurs = counts.entries[slots] == self._entries
        seen, whole, joined = (column[slots].astype(np.int64) * occurs for column in counts[1:])
        return np.stack([whole, joined - whole, seen - joined])
