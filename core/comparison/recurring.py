"""The strings of letters that recur in a text: how they hold together, and how rows cut them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Hashes, Ints, code_points
from cijie.core.comparison.corpus import spell_cuts
from cijie.core.comparison.strings import SpanKeys, locate, slices
from cijie.core.text.folding import CharacterTable

LEAST_FREQUENCY = 3
LONGEST = 10

_LETTER = regex.compile(r"\p{L}")
_LETTERS = CharacterTable(lambda character: "1" if _LETTER.match(character) else "0")
_CODE_POINTS = 0x110000

Shares = NDArray[np.float64]


class Recurring(NamedTuple):
    """A string. A reading is one row at one place, where it cuts at both ends of the string."""

    string: str
    frequency: int  # the places with any reading
    kept_whole: float  # the share of readings that are one word
    wavering: float  # the share of readings that go against their own row's habit
    usual_cut: str  # the commonest reading that is not one word, if there is one
    cohesion: float  # pointwise mutual information at its weakest gap, in bits
    leaning: float  # the share of its places that have its commonest neighbouring letter


def find_recurring(text: str, opens: Bools, closes: Bools) -> Iterator[Recurring]:
    """Those that mostly stand between cuts. The text must end with a line feed."""
    is_letter = code_points(text.translate(_LETTERS)) == ord("1")
    neighbours = np.where(is_letter, code_points(text), 0)
    key_of = SpanKeys(text)
    starts = np.flatnonzero(is_letter)
    letters = len(starts)
    counted: dict[int, tuple[Hashes, Ints]] = {}

    def count(starts: Ints, length: int) -> Ints:
        keys, counts = counted[length]
        return counts[locate(keys, key_of(starts, starts + length))]

    for length in range(1, LONGEST + 1):
        # A string recurs only where its beginning does, so each round has fewer places.
        starts = starts[is_letter[starts + length - 1]]
        keys, numbers, counts = np.unique(
            key_of(starts, starts + length), return_inverse=True, return_counts=True
        )
        recurs = counts >= LEAST_FREQUENCY
        counted[length] = keys[recurs], counts[recurs]
        starts, numbers = starts[recurs[numbers]], numbers[recurs[numbers]]
        if length == 1:
            continue

        is_reading = opens.take(starts, axis=1) & closes.take(starts + length - 1, axis=1)
        standing = np.bincount(numbers, is_reading.mean(axis=0), len(keys)) / counts
        frequency = np.bincount(numbers[is_reading.any(axis=0)], minlength=len(keys))
        wanted = (standing >= 0.5) & (frequency >= LEAST_FREQUENCY)
        if not wanted.any():
            continue
        kept = wanted[numbers]
        places, owners = starts[kept], np.cumsum(wanted)[numbers[kept]] - 1
        examples = places[np.unique(owners, return_index=True)[1]]
        strings = slices(text, examples, examples + length)
        kept_whole, wavering, cuts = _readings(closes, places, length, owners, is_reading[:, kept])
        by_chance = np.max(
            [count(examples, n) * count(examples + n, length - n) for n in range(1, length)], axis=0
        )
        sides = (_commonest(owners, neighbours[side])[1] for side in (places - 1, places + length))
        yield from map(
            Recurring,
            strings,
            frequency[wanted].tolist(),
            kept_whole.tolist(),
            wavering.tolist(),
            map(_spell, strings, cuts.tolist()),
            np.log2(counts[wanted] * letters / by_chance).tolist(),
            (np.maximum(*sides) / counts[wanted]).tolist(),
        )


def _readings(
    closes: Bools, places: Ints, length: int, owners: Ints, is_reading: Bools
) -> tuple[Shares, Shares, Ints]:
    """For each string: kept whole, wavering, and the usual cut as a bit for each gap."""
    patterns = np.zeros(is_reading.shape, dtype=np.uint16)
    for gap in range(length - 1):
        patterns |= closes.take(places + gap, axis=1).astype(np.uint16) << gap
    patterns *= is_reading
    readings = np.stack([np.bincount(owners, row) for row in is_reading])
    cut = np.stack([np.bincount(owners, row > 0) for row in patterns])
    total = readings.sum(axis=0)
    return (
        1 - cut.sum(axis=0) / total,
        np.minimum(cut, readings - cut).sum(axis=0) / total,
        _commonest(owners, patterns)[0],
    )


def _commonest(owners: Ints, values: NDArray[np.integer]) -> tuple[Ints, Ints]:
    """For each owner, its commonest value other than 0, and how often it has it."""
    present = values > 0
    pairs = np.broadcast_to(owners, values.shape)[present] * _CODE_POINTS + values[present]
    pairs, counts = np.unique(pairs, return_counts=True)
    best = np.zeros(owners.max() + 1, dtype=np.int64)
    np.maximum.at(best, pairs // _CODE_POINTS, counts * _CODE_POINTS + pairs % _CODE_POINTS)
    return best % _CODE_POINTS, best // _CODE_POINTS


def _spell(string: str, cuts: int) -> str:
    return spell_cuts(string, bytes(cuts >> gap & 1 for gap in range(len(string)))) if cuts else ""
