"""A set of entries that finds its own occurrences in a text, and can be edited meanwhile."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from core.arrays import Bools, Ints, Symbols
from core.dictionary.entry import Entry
from core.dictionary.shelf import Shelf
from core.text.folding import fold

# Single edits rebuild the newest shelf only, and a new one is begun once it holds this many.
_SMALL_SHELF = 500

_versions = count()


class Match(NamedTuple):
    start: int
    end: int
    entry: Entry


class Found(NamedTuple):
    """The occurrences of one shelf's entries."""

    shelf: Shelf
    starts: Ints
    ends: Ints
    slots: Ints


class _Stock(NamedTuple):
    shelf: Shelf
    alive: Bools

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        shelf = Shelf(entries)
        return cls(shelf, np.ones(len(shelf), dtype=np.bool_))

    def entries(self, slots: Iterable[int]) -> list[Entry]:
        return [self.shelf.entry(slot) for slot in slots if self.alive[slot]]

    def without(self, entries: Sequence[Entry]) -> Self:
        doomed = [
            slot
            for entry in entries
            for slot in self.shelf.slots_of(entry.key)
            if self.alive[slot] and self.shelf.entry(slot).identity == entry.identity
        ]
        if not doomed:
            return self
        alive = self.alive.copy()
        alive[doomed] = False
        return self._replace(alive=alive)


class Dictionary:
    """Readers take no lock: an edit swaps in a new tuple of shelves and alters none.

    Only what bears on a cut is kept, so the entries that come back have no note.
    """

    def __init__(self, entries: Iterable[Entry] = (), name: str = "") -> None:
        self.name = name
        self.version = next(_versions)  # no two states of any dictionaries share one
        self._stocks: tuple[_Stock, ...] = (_Stock.of(entries),)
        self._editing = threading.Lock()

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(stock.alive)) for stock in self._stocks)

    def __iter__(self) -> Iterator[Entry]:
        for shelf, alive in self._stocks:
            yield from map(shelf.entry, np.flatnonzero(alive).tolist())

    def __contains__(self, word: str) -> bool:
        return bool(self.entries_for(word))

    def add(self, entry: Entry) -> None:
        self.update(add=[entry])

    def remove(self, entry: Entry) -> None:
        self.update(remove=[entry])

    def update(self, add: Sequence[Entry] = (), remove: Sequence[Entry] = ()) -> None:
        """Remove, then add, as one step to any reader."""
        with self._editing:
            stocks = [stock.without(remove) for stock in self._stocks]
            if add and stocks and len(stocks[-1].shelf) < _SMALL_SHELF:
                newest = stocks.pop()
                add = [*newest.entries(range(len(newest.shelf))), *add]
            if add:
                stocks.append(_Stock.of(add))
            self._stocks = tuple(stock for stock in stocks if stock.alive.any())
            self.version = next(_versions)

    def snapshot(self) -> Self:
        """A copy that later edits do not reach. It shares the entries, so it costs nothing."""
        twin = type(self)(name=self.name)
        with self._editing:
            twin._stocks, twin.version = self._stocks, self.version
        return twin

    def entries_for(self, word: str) -> list[Entry]:
        """The entries that match exactly this string, in any width, case or script."""
        key = fold(word)
        return [e for stock in self._stocks for e in stock.entries(stock.shelf.slots_of(key))]

    def entries_with_invisible(self) -> list[Entry]:
        return [e for stock in self._stocks for e in stock.entries(stock.shelf.with_invisible)]

    def find(self, symbols: Symbols) -> list[Found]:
        """Every occurrence of every entry in the code points of a folded text."""
        return [Found(shelf, *shelf.find(symbols, alive)) for shelf, alive in self._stocks]
