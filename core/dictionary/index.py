"""A set of entries that finds its own occurrences in a text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from core.dictionary.entry import Entry


class Match(NamedTuple):
    start: int
    end: int
    entry: Entry


class Dictionary:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._by_key: dict[str, tuple[Entry, ...]] = {}
        self._lengths: dict[str, frozenset[int]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        key = entry.key
        self._by_key[key] = (*self._by_key.get(key, ()), entry)
        self._lengths[key[0]] = self._lengths.get(key[0], frozenset()) | {len(key)}

    def find(self, folded: str) -> Iterator[Match]:
        """Every occurrence of every entry in folded text, overlapping ones included."""
        for start, character in enumerate(folded):
            for length in self._lengths.get(character, ()):
                if start + length <= len(folded):
                    for entry in self._by_key.get(folded[start : start + length], ()):
                        yield Match(start, start + length, entry)
