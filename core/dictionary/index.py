"""A set of entries that finds its own occurrences in a text, and can be edited meanwhile."""

import threading
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple, Self

import numpy as np

from cijie.core.arrays import Bools, Ints, Symbols
from cijie.core.dictionary.entry import Entry
from cijie.core.dictionary.packed import PackedEntries
from cijie.core.text.folding import key_of

# Single edits rebuild the newest pack only, and a new one is begun once it holds this many.
_SMALL_PACK = 500

_versions = count()


class Match(NamedTuple):
    start: int
    end: int
    entry: Entry
    cuts: tuple[int, ...] = ()  # where a split entry cuts the text

    @property
    def edges(self) -> tuple[int, ...]:
        """The offsets at which the entry wants a cut."""
        return self.cuts or (self.start, self.end)


class Found(NamedTuple):
    """The occurrences of one pack's entries."""

    pack: PackedEntries
    starts: Ints
    ends: Ints
    slots: Ints


class _Layer(NamedTuple):
    """A pack, and which of its entries have not been removed since."""

    pack: PackedEntries
    alive: Bools

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        pack = PackedEntries(entries)
        return cls(pack, np.ones(len(pack), dtype=np.bool_))

    def entries(self, slots: Iterable[int]) -> list[Entry]:
        return [self.pack.entry(slot) for slot in slots if self.alive[slot]]

    def without(self, entries: Sequence[Entry]) -> Self:
        """By their spelling, since a new folding may have made two stored entries equal."""
        doomed = [
            slot
            for entry in entries
            for slot in self.pack.slots_of(entry.key)
            if self.alive[slot]
            and self.pack.entry(slot) == Entry(entry.text, entry.kind, entry.criteria)
        ]
        if not doomed:
            return self
        alive = self.alive.copy()
        alive[doomed] = False
        return self._replace(alive=alive)


class Dictionary:
    """Readers take no lock: an edit swaps in a new tuple of packs and alters none.

    Only what bears on a cut is kept, so the entries that come back have no note.
    """

    def __init__(self, entries: Iterable[Entry] = (), name: str = "") -> None:
        self.name = name
        self.version: Hashable = next(_versions)  # no two states of any dictionaries share one
        self._layers: tuple[_Layer, ...] = (_Layer.of(entries),)
        self._editing = threading.Lock()

    def __len__(self) -> int:
        return sum(int(np.count_nonzero(layer.alive)) for layer in self._layers)

    def __iter__(self) -> Iterator[Entry]:
        for pack, alive in self._layers:
            yield from map(pack.entry, np.flatnonzero(alive).tolist())

    def __contains__(self, word: str) -> bool:
        return bool(self.entries_for(word))

    def __reduce__(self) -> tuple[Any, ...]:
        """Less its version, which means nothing to another process."""
        layers = [(pack, np.flatnonzero(~alive).tolist()) for pack, alive in self._layers]
        return type(self), ((), self.name), layers

    def __setstate__(self, layers: list[tuple[PackedEntries, list[int]]]) -> None:
        self._layers = tuple(
            _Layer(pack, np.isin(np.arange(len(pack)), removed, invert=True))
            for pack, removed in layers
        )

    def add(self, entry: Entry) -> None:
        self.update(add=[entry])

    def remove(self, entry: Entry) -> None:
        self.update(remove=[entry])

    def update(self, add: Sequence[Entry] = (), remove: Sequence[Entry] = ()) -> None:
        """Remove, then add, as one step to any reader."""
        with self._editing:
            layers = [layer.without(remove) for layer in self._layers]
            if add and layers and len(layers[-1].pack) < _SMALL_PACK:
                newest = layers.pop()
                add = [*newest.entries(range(len(newest.pack))), *add]
            if add:
                layers.append(_Layer.of(add))
            self._layers = tuple(layer for layer in layers if layer.alive.any())
            self.version = next(_versions)

    def snapshot(self) -> Self:
        """A copy that later edits do not reach. It shares the entries, so it costs nothing."""
        twin = type(self)(name=self.name)
        with self._editing:
            twin._layers, twin.version = self._layers, self.version
        return twin

    def entries_for(self, word: str) -> list[Entry]:
        """The entries that match exactly this string, in any width, case or script."""
        key = key_of(word).strip()
        return [e for layer in self._layers for e in layer.entries(layer.pack.slots_of(key))]

    def entries_with_control(self) -> list[Entry]:
        return [e for layer in self._layers for e in layer.entries(layer.pack.with_control)]

    def find(self, symbols: Symbols) -> list[Found]:
        """Every occurrence of every entry in the code points of a text's key."""
        return [Found(pack, *pack.find(symbols, alive)) for pack, alive in self._layers]
