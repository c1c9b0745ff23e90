"""The strings of letters that recur in a text: how they hold together, and how rows cut them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Hashes, Ints, Symbols, code_points
from cijie.core.comparison.corpus import SegmentedCorpus, spell_cuts
from cijie.core.comparison.strings import SpanKeys, keys_of, locate, slices
from cijie.core.comparison.tally import Tally, commonest
from cijie.core.spool import Spool
from cijie.core.text.folding import CharacterTable

LEAST_FREQUENCY = 3
LONGEST = 10

_LETTER = regex.compile(r"\p{L}")
_ONLY_LETTERS = CharacterTable(lambda character: character if _LETTER.match(character) else "\0")
_CODE_POINTS = 0x110000


class Recurring(NamedTuple):
    """A string. A reading is one row at one place, where it cuts at both ends of the string."""

    string: str
    frequency: int  # the places with any reading
    kept_whole: float  # the share of readings that are one word
    wavering: float  # the share of readings that go against their own row's habit
    usual_cut: str  # the commonest reading that is not one word, if there is one
    cohesion: float  # pointwise mutual information at its weakest gap, in bits
    leaning: float  # the share of its places that have its commonest neighbouring letter


class _Counted(NamedTuple):
    """The recurring strings of one length."""

    keys: Hashes
    counts: Ints


class _Places(NamedTuple):
    """Where a part has the recurring strings of one length."""

    length: int
    starts: Ints
    numbers: Ints  # among those strings
    is_reading: Bools  # by row and place


def find_recurring(parts: Sequence[SegmentedCorpus], rows: int) -> Iterator[Recurring]:
    """Those that mostly stand between the cuts of the first so many rows."""
    counted, letter_count = _count(parts)
    readings = {
        length: _Readings(length, frequencies, rows)
        for length, frequencies in _standing(parts, counted, rows).items()
    }
    for part in parts:
        letters = _letter_codes(part)
        for places in _places(part, counted, rows):
            readings[places.length].add(part, letters, places)
    for of_length in readings.values():
        yield from of_length.described(counted, letter_count)


def _count(parts: Sequence[SegmentedCorpus]) -> tuple[dict[int, _Counted], int]:
    """By length, and the number of all letters."""
    counted: dict[int, _Counted] = {}
    # Each part's text, and where a string of the next length may recur in it.
    rounds = Spool([(part.text, _letter_codes(part) > 0)] for part in parts)
    letter_count = sum(int(is_start.sum()) for _, is_start in rounds)
    for length in range(1, LONGEST + 1):
        tally = Tally()
        for text, is_start in rounds:
            starts = np.flatnonzero(is_start)
            tally.count(SpanKeys(text)(starts, starts + length))
        keys, counts = tally.total()
        recurs = counts >= LEAST_FREQUENCY
        counted[length] = _Counted(keys[recurs], counts[recurs])
        rounds = Spool(
            [(text, _longer(text, is_start, length, counted[length]))] for text, is_start in rounds
        )
    return counted, letter_count


def _longer(text: str, is_start: Bools, length: int, counted: _Counted) -> Bools:
    """Where a string of one more letter may recur: its beginning and its end both do."""
    starts, recurs = np.flatnonzero(is_start), np.zeros_like(is_start)
    recurs[starts] = locate(counted.keys, SpanKeys(text)(starts, starts + length)) >= 0
    return recurs & np.roll(recurs, -1)


def _letter_codes(part: SegmentedCorpus) -> Symbols:
    """0 for what is no letter."""
    return code_points(part.text.translate(_ONLY_LETTERS))


def _places(part: SegmentedCorpus, counted: dict[int, _Counted], rows: int) -> Iterator[_Places]:
    key_of, starts = SpanKeys(part.text), np.arange(len(part.text) - 1)
    opens, closes = part.opens[:rows], part.closes[:rows]
    for length in range(2, LONGEST + 1):
        # A string recurs only where its beginning does, so each round has fewer places.
        numbers = locate(counted[length].keys, key_of(starts, starts + length))
        starts, numbers = starts[numbers >= 0], numbers[numbers >= 0]
        is_reading = opens.take(starts, axis=1) & closes.take(starts + length - 1, axis=1)
        yield _Places(length, starts, numbers, is_reading)


def _standing(
    parts: Sequence[SegmentedCorpus], counted: dict[int, _Counted], rows: int
) -> dict[int, Ints]:
    """By length, each string's frequency, or 0 unless it mostly stands between cuts."""
    sums = {n: np.zeros((2, len(counted[n].keys)), np.int64) for n in range(2, LONGEST + 1)}
    for part in parts:
        for length, _, numbers, is_reading in _places(part, counted, rows):
            readings, frequencies = sums[length]
            np.add.at(readings, numbers, is_reading.sum(axis=0))
            np.add.at(frequencies, numbers[is_reading.any(axis=0)], 1)
    return {
        length: frequencies * (2 * readings >= rows * counted[length].counts)
        for length, (readings, frequencies) in sums.items()
    }


class _Readings:
    """How the frequent strings of one length are cut, and what stands beside them."""

    def __init__(self, length: int, frequencies: Ints, rows: int) -> None:
        self._length = length
        self._numbers = np.flatnonzero(frequencies >= LEAST_FREQUENCY)
        self._frequencies = frequencies[self._numbers]
        self._strings = np.full(len(self._numbers), "", dtype=object)
        self._readings, self._cut = np.zeros((2, len(self._numbers), rows), dtype=np.int32)
        self._tallies = Tally(), Tally(), Tally()  # of the cuts, and of the letters on each side

    def add(self, part: SegmentedCorpus, letters: Symbols, places: _Places) -> None:
        owners = locate(self._numbers, places.numbers)
        starts, is_reading = places.starts[owners >= 0], places.is_reading[:, owners >= 0]
        owners, ends = owners[owners >= 0], starts + self._length
        met, firsts = np.unique(owners, return_index=True)
        self._strings[met] = slices(part.text, starts[firsts], ends[firsts])

        closes = part.closes[: len(is_reading)]
        patterns = np.zeros(is_reading.shape, dtype=np.uint16)  # a bit for each gap
        for gap in range(self._length - 1):
            patterns |= closes.take(starts + gap, axis=1).astype(np.uint16) << gap
        patterns *= is_reading
        for sums, flags in ((self._readings, is_reading), (self._cut, patterns > 0)):
            sums[met] += np.stack([np.bincount(owners, row)[met] for row in flags], 1).astype(int)
        seen: Sequence[NDArray[Any]] = patterns, letters[starts - 1], letters[ends]
        for tally, values in zip(self._tallies, seen, strict=True):
            tally.count((owners * _CODE_POINTS + values)[values > 0])

    def described(self, counted: dict[int, _Counted], letter_count: int) -> Iterator[Recurring]:
        strings, length = self._strings.tolist(), self._length

        def count(start: int, end: int) -> Ints:
            keys, counts = counted[end - start]
            return counts[locate(keys, keys_of([string[start:end] for string in strings]))]

        (cuts, _), (_, left), (_, right) = (
            commonest(*tally.total(), len(strings), _CODE_POINTS) for tally in self._tallies
        )
        counts, readings = count(0, length), self._readings.sum(axis=1)
        by_chance = np.max([count(0, n) * count(n, length) for n in range(1, length)], axis=0)
        return map(
            Recurring,
            strings,
            self._frequencies.tolist(),
            (1 - self._cut.sum(axis=1) / readings).tolist(),
            (np.minimum(self._cut, self._readings - self._cut).sum(axis=1) / readings).tolist(),
            map(_spell, strings, cuts.tolist()),
            np.log2(counts * letter_count / by_chance).tolist(),
            (np.maximum(left, right) / counts).tolist(),
        )


def _spell(string: str, cuts: int) -> str:
    return spell_cuts(string, bytes(cuts >> gap & 1 for gap in range(len(string)))) if cuts else ""
