"""Counts that are added up over the parts of a text, in memory that only new keys add to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Ints

Keys = NDArray[Any]


class Tally:
    """A number for each key. Those of one key are combined: added, unless told otherwise."""

    def __init__(self, combine: np.ufunc = np.add) -> None:
        self._combine = combine
        self._tables: list[tuple[Keys, Ints]] = []

    def add(self, keys: Keys, numbers: Ints) -> None:
        self._tables.append((keys, numbers))
        # Merging only as often as the keys double keeps the whole work near linear.
        if sum(len(table[0]) for table in self._tables) > 2 * len(self._tables[0][0]):
            self._tables = [self.total()]

    def count(self, keys: Keys) -> None:
        self.add(*np.unique_counts(keys))

    def total(self) -> tuple[Keys, Ints]:
        """The keys in ascending order, and their numbers."""
        keys, numbers = map(np.concatenate, zip(*self._tables, strict=True))
        order = keys.argsort(kind="stable")
        keys, numbers = keys[order], numbers[order]
        firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        return keys[firsts], self._combine.reduceat(numbers, firsts)


def commonest(keys: Ints, counts: Ints, owners: int, values: int) -> tuple[Ints, Ints]:
    """Each owner's commonest value, the highest in a tie, and its count; 0 and 0 if it has none.

    A key is `owner * values + value`.
    """
    best = np.zeros(owners, dtype=np.int64)
    np.maximum.at(best, keys // values, counts * values + keys % values)
    return best % values, best // values
