"""How each training corpus treats each string: the models' evidence, and the grid's."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Bytes, Floats, Hashes, Ints, Symbols, code_points
from cijie.core.batching import overlapped
from cijie.core.text.folding import LOOK_ALIKES, fold
from cijie.core.text.units import split_units

LONGEST_WORD = 16
WORD_FREQUENCY, WORD_SHARE, PAIR_FREQUENCY, JOINED_SHARE, CUT_SHARE = range(5)

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_FACTORS = np.array([[_MULTIPLIER], [pow(int(_MULTIPLIER), -1, 2**64)]], dtype=np.uint64)
_BEGINNING = 3  # so many units tell which longer strings are worth looking up
_LENGTHS = np.arange(1, LONGEST_WORD + 1)
_LENGTH_BITS = (1 << _LENGTHS - 1).astype(np.uint16)
_UP_TO_LENGTH = np.append(0, _LENGTH_BITS.cumsum()).astype(np.uint16)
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


def _hasher(symbols: Symbols) -> Callable[[Ints, Ints], Hashes]:
    """Gives `hash_strings` of the strings from any starts to any ends, by running sums."""
    rising, falling = np.full((2, len(symbols) + 1), _FACTORS, dtype=np.uint64).cumprod(axis=1)
    sums = np.zeros(len(symbols) + 1, dtype=np.uint64)
    (falling[:-1] * symbols).cumsum(out=sums[1:])
    return lambda starts, ends: (sums[ends] - sums[starts]) * rising[ends]


class KeyTable(NamedTuple):
    keys: Hashes  # sorted, and then one that ends every search
    entries: NDArray[np.int32]  # of each key
    first_slots: NDArray[np.int32]  # where each bucket begins among the keys
    # By the bucket of a beginning, a bit for each length of string that may follow from it.
    lengths: NDArray[np.uint16]


class StringIndex:
    """Numbers every training word and every recurring pair of units, shortest strings first.

    A string is found by a 64-bit key, its hash plus its length. The keys are sorted, and their
    leading bits name a bucket that seldom holds two.
    """

    def __init__(self, strings: Sequence[Symbols], table: KeyTable | None = None) -> None:
        """`table` is that of an earlier index of the same strings."""
        self.strings = strings
        self.first_entries = np.cumsum([0, *map(len, strings)]).tolist()
        self._bucket_bits = len(self).bit_length() + 1
        self.table = table or self._build_table()

    def __len__(self) -> int:
        return int(self.first_entries[-1])

    def _build_table(self) -> KeyTable:
        keys = np.concatenate([hash_strings(each) + each.shape[1] for each in self.strings])
        entries = keys.argsort().astype(np.int32)
        sizes = np.bincount(self._bucket(keys), minlength=1 << self._bucket_bits)
        lengths = np.full(len(sizes), _LENGTH_BITS[: _BEGINNING - 1].sum(), dtype=np.uint16)
        for bit, each in zip(_LENGTH_BITS, self.strings, strict=True):
            if each.shape[1] >= _BEGINNING:
                lengths[self._bucket(hash_strings(each[:, :_BEGINNING]))] |= bit
        first_slots = (sizes.cumsum() - sizes).astype(np.int32)
        return KeyTable(np.append(keys[entries], ~np.uint64(0)), entries, first_slots, lengths)

    def find(self, symbols: Symbols, ends_line: Bools) -> list[Hits]:
        """Every known string that lies within one line, by length."""
        size, hashes = len(symbols), _hasher(symbols)
        places = np.arange(size)
        line_ends = np.minimum.accumulate(np.where(ends_line, places + 1, size)[::-1])[::-1]
        possible = self.table.lengths[
            self._bucket(hashes(places, np.minimum(places + _BEGINNING, size)))
        ]
        possible &= _UP_TO_LENGTH.take(line_ends - places, mode="clip")
        tried = ((possible & _LENGTH_BITS[:, None]) != 0).ravel().nonzero()[0]
        lengths = tried // size + 1
        positions = tried - (lengths - 1) * size
        known, entries = self._look_up(hashes(positions, positions + lengths) + lengths.view("u8"))
        positions, edges = positions[known], lengths[known].searchsorted(_LENGTHS).tolist()
        parts = map(slice, edges, [*edges[1:], None])
        return [Hits(n, positions[part], entries[part]) for n, part in enumerate(parts, start=1)]

    def find_each(self, strings: Symbols) -> tuple[Ints, Ints]:
        """Which of these strings, all of one length, are known, and their entries."""
        return self._look_up(hash_strings(strings) + strings.shape[1])

    def _look_up(self, keys: Hashes) -> tuple[Ints, Ints]:
        table = self.table
        slots = table.first_slots[self._bucket(keys)].astype(np.int64)
        held = table.keys[slots]
        early = (held < keys).nonzero()[0]
        while len(early):
            slots[early] += 1
            held[early] = table.keys[slots[early]]
            early = early[held[early] < keys[early]]
        known = (held == keys).nonzero()[0]
        return known, table.entries[slots[known]].astype(np.int64)

    def _bucket(self, keys: Hashes) -> Ints:
        return (keys >> 64 - self._bucket_bits).view(np.int64)


class Lexicon:
    """Counts for each row. The last row, [UNC], holds the sums over all corpora."""

    def __init__(
        self,
        index: StringIndex,
        rows: Sequence[str],
        counts: Callable[[str], CorpusCounts],
        strengths: Bytes | None = None,
    ) -> None:
        """`strengths` are those of all the rows, if they have been worked out before."""
        self.index = index
        self.rows = tuple(rows)
        self.counts = cache(counts)
        self._ready = set() if strengths is None else set(range(len(rows)))
        if strengths is None:
            strengths = np.zeros((len(rows), len(index), 5), dtype=np.uint8)
        self._strengths = strengths
        self._lock = threading.Lock()

    @classmethod
    def load(cls, path: Path, rows: Sequence[str]) -> Self:
        """Rows are read on first use, so that one criterion starts quickly."""
        with np.load(path) as arrays:
            strings = [_from_planes(arrays[f"strings_{n + 1}"]).T for n in range(LONGEST_WORD)]
        return cls(
            StringIndex(list(map(_refolded, strings))), rows, partial(read_counts, path, rows)
        )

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
            if missing := set(rows) - self._ready:
                self._ready.update(overlapped(self._fill, missing))
        return self._strengths

    def _fill(self, row: int) -> int:
        counts = self.counts(self.rows[row])
        for column, measure in zip(self._strengths[row].T, _measures(counts), strict=True):
            column[counts.entries] = (np.minimum(measure, 1) * 255 + 0.5).astype(np.uint8)
        return row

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

    def evidence(
        self, strings: Sequence[str], row: str, entries: Ints | None = None
    ) -> Mapping[str, Evidence]:
        """How a row's training text treats each string. Strings with no counts are left out.

        `entries` is their `lookup`, for a caller who asks about several rows.
        """
        counts = self.counts(row)
        entries = self.lookup(strings) if entries is None else entries
        slots = counts.entries.searchsorted(entries).clip(max=len(counts.entries) - 1)
        found = {}
        for string, entry, slot in zip(strings, entries.tolist(), slots.tolist(), strict=True):
            if entry >= 0:
                occurs = counts.entries[slot] == entry
                seen, whole, joined = (int(column[slot]) * int(occurs) for column in counts[1:])
                found[string] = Evidence(whole, joined - whole, seen - joined)
        return found


def read_counts(path: Path, rows: Sequence[str], row: str) -> CorpusCounts:
    with np.load(path) as arrays:
        steps, *numbers = _from_planes(arrays[f"counts_{rows.index(row)}"])
    return CorpusCounts(np.cumsum(steps, dtype=np.int64), *numbers)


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


def _measures(counts: CorpusCounts) -> list[Floats]:
    seen, whole, joined = (column.astype(np.float32) for column in counts[1:])
    # A pair seen once is not in the index, so it must look unseen in held-out counts too.
    pair_seen = np.where(seen > 1, seen, 0)
    pair_joined = np.where(seen > 1, joined, 0)
    scale = np.float32(np.log1p(_FREQUENCY_CEILING))
    return [
        np.log1p(whole) / scale,
        whole / (seen + 0.5),
        np.log1p(pair_seen) / scale,
        pair_joined / (seen + 0.5),
        (pair_seen - pair_joined) / (seen + 0.5),
    ]


def _to_planes(table: Ints | Symbols) -> Bytes:
    """Each byte of the numbers in a plane of its own, which compresses far better."""
    return np.stack([(table >> shift).astype(np.uint8) for shift in (0, 8, 16, 24)])


def _from_planes(planes: Bytes) -> Symbols:
    return np.stack(list(planes), axis=-1).view("<u4")[..., 0]
