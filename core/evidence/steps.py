"""The smallest pieces of a pattern. Each is tried at many places of a folded text at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from cijie.core.arrays import Bools, Ints, Symbols, code_points
from cijie.core.models.lexicon import hash_strings

_HAN_BLOCKS = ((0x3007, 0x3008), (0x3400, 0xA000), (0x20000, 0x32400))
_CHUNK = 1 << 16  # characters whose working copies fit in the processor's cache


class _CharacterSet:
    def __init__(self, characters: str) -> None:
        self._members = np.unique(code_points(characters))
        self._table = np.zeros(int(self._members[-1]) + 2, dtype=np.bool_)
        self._table[self._members] = True

    def __len__(self) -> int:
        return len(self._members)

    def occurs_in(self, text: Symbols) -> bool:
        return bool(self._table.take(text, mode="clip").any())

    def places(self, text: Symbols) -> Ints:
        if len(self) == 1:
            return np.flatnonzero(text == self._members[0])
        found = (
            first + np.flatnonzero(self._table.take(text[first : first + _CHUNK], mode="clip"))
            for first in range(0, len(text) + 1, _CHUNK)
        )
        return np.concatenate(list(found))


class Strings:
    """Any one of some strings."""

    def __init__(self, strings: Iterable[str]) -> None:
        self.strings = sorted(set(strings), key=len)
        self.initials = _CharacterSet("".join(string[0] for string in self.strings))
        self._hashes = {
            length: np.sort(hash_strings(code_points("".join(group)).reshape(-1, length)))
            for length, group in groupby(self.strings, len)
        }

    def everywhere(self, text: Symbols) -> tuple[Ints, Ints]:
        """The starts and ends of all its matches."""
        places = self.initials.places(text)
        rows, ends = self.step(text, places, backward=False)
        return places[rows], ends

    def step(self, text: Symbols, places: Ints, backward: bool) -> tuple[Ints, Ints]:
        """From which of the places it matches, and each place to which that leads."""
        origins, targets = [], []
        for length, known in self._hashes.items():
            starts = places - length * backward
            rows = np.flatnonzero((starts >= 0) & (starts + length <= len(text)))
            hashes = hash_strings(text[starts[rows, None] + np.arange(length)])
            rows = rows[known.take(known.searchsorted(hashes), mode="clip") == hashes]
            origins.append(rows)
            targets.append(starts[rows] + length * (not backward))
        return np.concatenate(origins), np.concatenate(targets)


class Numerals:
    """A whole run of these characters, with any decimal points between them."""

    def __init__(self, characters: str) -> None:
        self.initials = _CharacterSet(characters)

    def step(self, text: Symbols, places: Ints, backward: bool) -> tuple[Ints, Ints]:
        starts, ends = self.everywhere(text)
        near, far = (ends, starts) if backward else (starts, ends)
        rows = np.flatnonzero(is_among(near, places))
        return rows, far[near.searchsorted(places[rows])]

    def everywhere(self, text: Symbols) -> tuple[Ints, Ints]:
        places = self.initials.places(text)
        strides = np.diff(places)
        following = text[places[:-1] + 1]
        is_point = (following == ord(".")) | (following == ord("·"))
        breaks = (strides > 2) | ((strides == 2) & ~is_point)
        first, last = np.append(True, breaks), np.append(breaks, True)
        return places[first[: len(places)]], places[last[: len(places)]] + 1


@dataclass(frozen=True)
class AnyCharacter:
    """One character. Those with the same letter are equal, and those with different ones differ."""

    only_han: bool
    letter: str = ""

    def step(self, text: Symbols, places: Ints, backward: bool) -> tuple[Ints, Ints]:
        at = places - backward
        rows = np.flatnonzero((at >= 0) & (at < len(text)))
        found = text[at[rows]]
        blocks = _HAN_BLOCKS if self.only_han else ((ord(" ") + 1, 0x110000),)
        rows = rows[np.any([(found >= low) & (found < high) for low, high in blocks], axis=0)]
        return rows, at[rows] + (not backward)


Step = Strings | Numerals | AnyCharacter


def is_among(ordered: Ints, values: Ints) -> Bools:
    if not len(ordered):
        return np.zeros(values.shape, dtype=np.bool_)
    return np.asarray(ordered.take(ordered.searchsorted(values), mode="clip") == values)
