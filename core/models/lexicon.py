"""How each training corpus treats each string: the models' evidence, and the grid's."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from cijie.core.arrays import Bools, Bytes, Hashes, Ints, Symbols, code_points
from cijie.core.text.folding import LOOK_ALIKES, fold
from cijie.core.text.units import split_units

LONGEST_WORD = 16
WORD_FREQUENCY, WORD_SHARE, PAIR_FREQUENCY, JOINED_SHARE, CUT_SHARE = range(5)

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FREQUENCY_CEILING = 5000


class Hits(NamedTuple):
    """The occurrences of known strings of one length."""

    length: int
    positions: Ints
    entries: Ints


class CorpusCounts(NamedTuple):
    """One corpus's counts for the entries that occur in it, in ascending order of entry."""

    entries: Ints
    seen: Ints
    whole: Ints  # as exactly one word
    joined: Ints  # with no cut inside: as one word or a part of one


@dataclass(frozen=True)
class Evidence:
    whole: int
    inside_longer_word: int
    cut: int


def hash_strings(strings: Symbols) -> Hashes:
    hashes = np.zeros(len(strings), dtype=np.uint64)
    for column in strings.T:
        hashes = (hashes + column) * _MULTIPLIER
    return hashes


class _StringsOfLength:
    """The strings of one length, found by a 64-bit hash behind a quick filter."""

    def __init__(self, strings: Symbols, first_entry: int) -> None:
        hashes = hash_strings(strings)
        order = np.argsort(hashes)
        self._hashes, self._entries = hashes[order], order + first_entry
        bits = len(strings).bit_length() + 4
        self._shift = np.uint64(64 - bits)
        self._filter = np.zeros(1 << bits, dtype=np.bool_)
        self._filter[hashes >> self._shift] = True

    def find(self, hashes: Hashes, fits: Bools) -> tuple[Ints, Ints]:
        positions = np.flatnonzero(self._filter[(hashes >> self._shift).view(np.int64)] & fits)
        wanted = hashes[positions]
        slots = self._hashes.searchsorted(wanted).clip(max=len(self._hashes) - 1)
        found = self._hashes[slots] == wanted
        return positions[found], self._entries[slots[found]]


class StringIndex:
    """Numbers every training word and every recurring pair of units, shortest strings first."""

    def __init__(self, strings: Sequence[Symbols]) -> None:
        self.strings = strings
        self.first_entries = np.cumsum([0, *map(len, strings)]).tolist()
        self._by_length = list(map(_StringsOfLength, strings, self.first_entries))

    def __len__(self) -> int:
        return int(self.first_entries[-1])

    def find(self, symbols: Symbols, ends_line: Bools) -> list[Hits]:
        """Every known string that lies within one line, by length."""
        found = []
        hashes = np.zeros(len(symbols), dtype=np.uint64)
        fits = np.ones(len(symbols), dtype=np.bool_)
        for length, strings in enumerate(self._by_length, start=1):
            last = symbols[length - 1 :]
            hashes = (hashes[: len(last)] + last) * _MULTIPLIER
            fits = fits[: len(last)]
            found.append(Hits(length, *strings.find(hashes, fits)))
            fits = fits & ~ends_line[length - 1 :]
        return found

    def find_each(self, strings: Symbols) -> tuple[Ints, Ints]:
        """Which of these strings, all of one length, are known, and their entries."""
        every = np.ones(len(strings), dtype=np.bool_)
        length: int = strings.shape[1]
        return self._by_length[length - 1].find(hash_strings(strings), every)


class Lexicon:
    """Counts for each row. The last row, [UNC], holds the sums over all corpora."""

    def __init__(
        self, index: StringIndex, rows: Sequence[str], counts: Callable[[str], CorpusCounts]
    ) -> None:
        self.index = index
        self.rows = tuple(rows)
        self.counts = cache(counts)
        self._strengths = np.zeros((len(rows), len(index), 5), dtype=np.uint8)
        self._ready: set[int] = set()
        self._lock = threading.Lock()

    @classmethod
    def load(cls, path: Path, rows: Sequence[str]) -> Self:
        """Rows are read on first use, so that one criterion starts quickly."""

        def counts(row: str) -> CorpusCounts:
            with np.load(path) as arrays:
                steps, *numbers = _from_planes(arrays[f"counts_{rows.index(row)}"])
            return CorpusCounts(np.cumsum(steps, dtype=np.int64), *numbers)

        with np.load(path) as arrays:
            strings = [_from_planes(arrays[f"strings_{n + 1}"]).T for n in range(LONGEST_WORD)]
        return cls(StringIndex(list(map(_refolded, strings))), rows, counts)

    def save(self, path: Path) -> None:
        arrays = {f"strings_{s.shape[1]}": _to_planes(s.T) for s in self.index.strings}
        for number, row in enumerate(self.rows):
            entries, *numbers = self.counts(row)
            table = np.stack([np.diff(entries, prepend=0), *numbers])
            arrays[f"counts_{number}"] = _to_planes(table)
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)

    def strengths(self, rows: Sequence[int]) -> Bytes:
        """A table by row, entry and measure, from 0 to 255, filled at least for these rows."""
        with self._lock:
            for row in set(rows) - self._ready:
                counts = self.counts(self.rows[row])
                self._strengths[row, counts.entries] = _measure(counts)
                self._ready.add(row)
        return self._strengths

    def has_words(self, symbols: Symbols, spans: Ints, row: int) -> Bools:
        """Whether a row's text has each span of the symbols as a word."""
        frequencies = self.strengths([row])[row, :, WORD_FREQUENCY]
        known = np.zeros(len(spans), dtype=np.bool_)
        starts, ends = spans.T
        for length in np.unique(ends - starts).tolist():
            if length <= LONGEST_WORD:
                chosen = np.flatnonzero(ends - starts == length)
                which, entries = self.index.find_each(symbols[starts[chosen, None] + range(length)])
                known[chosen[which]] = frequencies[entries] > 0
        return known

    def lookup(self, strings: Sequence[str]) -> Ints:
        """The entry of each string, or -1. Runs of digits or letters count by their length."""
        units = split_units("\n".join(strings))
        offsets = np.cumsum([0, *(len(string) + 1 for string in strings)])
        firsts = units.starts.searchsorted(offsets)
        lengths = np.diff(firsts)
        entries = np.full(len(strings), -1, dtype=np.int64)
        for hits in self.index.find(units.symbols, units.ends_line):
            by_position = np.full(len(units), -1, dtype=np.int64)
            by_position[hits.positions] = hits.entries
            entries[lengths == hits.length] = by_position[firsts[:-1][lengths == hits.length]]
        return entries

    def evidence(self, strings: Sequence[str], row: str) -> Mapping[str, Evidence]:
        """How a row's training text treats each string. Strings with no counts are left out."""
        counts = self.counts(row)
        entries = self.lookup(strings)
        slots = counts.entries.searchsorted(entries).clip(max=len(counts.entries) - 1)
        found = {}
        for string, entry, slot in zip(strings, entries.tolist(), slots.tolist(), strict=True):
            if entry >= 0:
                occurs = counts.entries[slot] == entry
                seen, whole, joined = (int(column[slot]) * int(occurs) for column in counts[1:])
                found[string] = Evidence(whole, joined - whole, seen - joined)
        return found


def _refolded(strings: Symbols) -> Symbols:
    """Strings counted before radicals were folded take the ordinary form, unless it has counts."""
    radicals = code_points("".join(LOOK_ALIKES))
    stale = np.flatnonzero(np.isin(strings, radicals, kind="table").any(axis=1))
    held = set(map(tuple, strings.tolist())) if len(stale) else set()
    for entry in stale:
        folded = tuple(code_points(fold("".join(map(chr, strings[entry])))).tolist())
        if folded not in held:
            held.add(folded)
            strings[entry] = folded
    return strings


def _measure(counts: CorpusCounts) -> Bytes:
    seen, whole, joined = (column.astype(np.float32) for column in counts[1:])
    # A pair seen once is not in the index, so it must look unseen in held-out counts too.
    pair_seen = np.where(seen > 1, seen, 0)
    pair_joined = np.where(seen > 1, joined, 0)
    scale = np.float32(np.log1p(_FREQUENCY_CEILING))
    measures = [
        np.log1p(whole) / scale,
        whole / (seen + 0.5),
        np.log1p(pair_seen) / scale,
        pair_joined / (seen + 0.5),
        (pair_seen - pair_joined) / (seen + 0.5),
    ]
    return np.asarray(np.stack(measures, axis=1).clip(max=1) * 255 + 0.5).astype(np.uint8)


def _to_planes(table: Ints | Symbols) -> Bytes:
    """Each byte of the numbers in a plane of its own, which compresses far better."""
    return np.stack([(table >> shift).astype(np.uint8) for shift in (0, 8, 16, 24)])


def _from_planes(planes: Bytes) -> Symbols:
    return np.stack(list(planes), axis=-1).view("<u4")[..., 0]
