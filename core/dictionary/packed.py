"""A fixed batch of entries, packed into a few arrays and searched by a rolling hash."""

import json
import zlib
from array import array
from collections.abc import Iterable
from functools import cached_property, lru_cache
from io import StringIO
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Hashes, Ints, Symbols, code_points, ranges
from cijie.core.dictionary.entry import CONTROL, Entry, Kind

# Of the entries that begin at one place, only those of so many lengths count, the longest.
# Real lists stay far below it, and it keeps the matches in proportion to the text.
MOST_NESTED = 16

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_CONTINUES, _COMPLETE = 1, 2


class Rule(NamedTuple):
    """What an entry does wherever it occurs. A whole dictionary has only a few distinct ones."""

    kind: Kind
    criteria: frozenset[str]
    cuts: tuple[int, ...]


class PackedEntries:
    """About 35 bytes an entry, and no Python object for any. An entry's place is its slot.

    Keys are compared by 64-bit hash alone: at a million entries, a false match is expected
    once in about 10¹³ lookups.
    """

    def __init__(self, entries: Iterable[Entry]) -> None:
        numbers: dict[tuple[Kind, frozenset[str], tuple[int, ...]], int] = {}
        rule_numbers, lengths, key_lengths = array("i"), array("i"), array("i")
        texts, keys = StringIO(newline=""), StringIO(newline="")
        for entry in entries:
            rule = (entry.kind, entry.criteria, entry.cuts)
            rule_numbers.append(numbers.setdefault(rule, len(numbers)))
            lengths.append(texts.write(entry.text))
            key_lengths.append(keys.write(entry.key))
        self.rules = [Rule(*rule) for rule in numbers]
        self.rule_numbers = np.array(rule_numbers, dtype=np.int32)
        self._texts = texts.getvalue()
        self._offsets = np.append(0, np.cumsum(lengths, dtype=np.int64))
        bits = max(len(lengths).bit_length() + 3, 12)
        self._shift = np.uint64(64 - bits)
        self._signposts = np.zeros(1 << bits, dtype=np.uint8)
        self._longest = max(key_lengths, default=0)
        hashes = self._hash_keys(code_points(keys.getvalue()), np.array(key_lengths, np.int64))
        self._slots = np.argsort(hashes, kind="stable").astype(np.int32)
        self._hashes = hashes[self._slots]
        hidden = np.array([found.start() for found in CONTROL.finditer(self._texts)])
        self.with_control = np.unique(self._offsets.searchsorted(hidden, side="right") - 1)

    def __len__(self) -> int:
        return len(self.rule_numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pool of workers pickles its task again for each chunk, so both ways are cached."""
        return _unpickled, (self._compressed,)

    @cached_property
    def _compressed(self) -> bytes:
        rules = [[kind, sorted(criteria)] for kind, criteria, _ in self.rules]
        texts = [self._texts[start:end] for start, end in pairwise(self._offsets.tolist())]
        content = json.dumps([rules, self.rule_numbers.tolist(), texts], ensure_ascii=False)
        return zlib.compress(content.encode())

    def entry(self, slot: int) -> Entry:
        """The entry, less what has no bearing on a cut: its note, frequency and tag."""
        kind, criteria, _ = self.rules[self.rule_numbers[slot]]
        return Entry(self._texts[self._offsets[slot] : self._offsets[slot + 1]], kind, criteria)

    def slots_of(self, key: str) -> list[int]:
        value, multiplier = 0, int(_MULTIPLIER)
        for character in key:
            value = (value + ord(character) + 1) * multiplier % 2**64
        wanted = np.uint64(value)
        first, end = self._hashes.searchsorted(wanted), self._hashes.searchsorted(wanted, "right")
        slots: list[int] = self._slots[first:end].tolist()
        return slots

    def find(self, symbols: Symbols, alive: Bools) -> tuple[Ints, Ints, Ints]:
        """The start, end and slot of every occurrence in a text's key, overlapping ones too."""
        found = [np.zeros((3, 0), dtype=np.int64)]
        starts = np.arange(len(symbols))
        hashes = np.zeros(len(symbols), dtype=np.uint64)
        for length in range(1, self._longest + 1):
            fitting = starts.searchsorted(len(symbols) - length, side="right")
            if not fitting:
                break
            starts = starts[:fitting]
            hashes = _extend(hashes[:fitting], symbols[starts + (length - 1)])
            signs = self._signposts[self._posts(hashes)]
            candidates = np.flatnonzero(signs & _COMPLETE)
            which, slots = self._look_up(hashes[candidates])
            begins = starts[candidates[which]]
            found.append(np.stack([begins, begins + length, slots])[:, alive[slots]])
            if length % MOST_NESTED == 0:
                table = np.hstack(found)
                found = [table[:, among_longest(table[0], table[1])]]
            promising = np.flatnonzero(signs & _CONTINUES)
            starts, hashes = starts[promising], hashes[promising]
        starts, ends, slots = np.hstack(found)
        return starts, ends, slots

    def _look_up(self, hashes: Hashes) -> tuple[Ints, Ints]:
        """Pairs of an index into `hashes` and a slot with that hash."""
        # A binary search is several times as fast when the needles are in order too.
        order = np.argsort(hashes)
        needles = hashes[order]
        firsts = self._hashes.searchsorted(needles)
        counts = self._hashes.searchsorted(needles, side="right") - firsts
        return np.repeat(order, counts), self._slots[ranges(firsts, counts)].astype(np.int64)

    def _hash_keys(self, symbols: Symbols, lengths: Ints) -> Hashes:
        """Hash every key, and signpost each prefix so that a search can give up early."""
        hashes = np.zeros(len(self), dtype=np.uint64)
        offsets = np.cumsum(lengths) - lengths
        growing = np.flatnonzero(lengths)
        for length in range(1, self._longest + 1):
            grown = _extend(hashes[growing], symbols[offsets[growing] + (length - 1)])
            hashes[growing] = grown
            continues = lengths[growing] > length
            self._signposts[self._posts(grown[continues])] |= _CONTINUES
            self._signposts[self._posts(grown[~continues])] |= _COMPLETE
            growing = growing[continues]
        return hashes

    def _posts(self, hashes: Hashes) -> Ints:
        return (hashes >> self._shift).view(np.int64)


@lru_cache(maxsize=16)
def _unpickled(compressed: bytes) -> PackedEntries:
    listed, numbers, texts = json.loads(zlib.decompress(compressed))
    rules = [(Kind(kind), frozenset(criteria)) for kind, criteria in listed]
    return PackedEntries(Entry(text, *rules[n]) for text, n in zip(texts, numbers, strict=True))


def among_longest(starts: Ints, ends: Ints) -> Bools:
    """Which matches have one of the `MOST_NESTED` greatest lengths at their start."""
    kept = np.ones(len(starts), dtype=np.bool_)
    crowded = np.flatnonzero(np.bincount(starts)[starts] > MOST_NESTED)
    spans, which = np.unique(starts[crowded] << 32 | ends[crowded], return_inverse=True)
    past_longest = (spans >> 32).searchsorted(spans >> 32, side="right")
    kept[crowded] = past_longest[which] - which <= MOST_NESTED
    return kept


def _extend(hashes: Hashes, symbols: Symbols) -> Hashes:
    # Without the 1, a leading NUL would leave the hash at zero.
    return (hashes + symbols + np.uint64(1)) * _MULTIPLIER
