"""Slips: pairs of characters that a row kept cutting, or joining, wrongly on dev.

Where a corpus's dev text departs from its training text, neither the model nor the counts know.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Ints, Reals
from cijie.core.text.units import Units

_CUT_MARK = "|"
_SYMBOL_BITS = 21
_FEWEST_TIMES = 2
_LEAST_SHARE = 0.1


class Slips(NamedTuple):
    """For each word, the worst slip within or around it. With none, `wrong` is 0."""

    gap: Ints
    wrong: Ints
    made: Ints

    @property
    def share(self) -> Reals:
        return _share(self.wrong, self.made)


def gap_keys(units: Units, is_cut: Bools) -> Ints:
    """A number for each gap's two symbols and what a row did there."""
    symbols = units.symbols.astype(np.int64)
    return (symbols << _SYMBOL_BITS | np.roll(symbols, -1)) << 1 | is_cut


def tally_slips(keys: Ints, is_wrong: Bools) -> dict[str, list[int]]:
    """The slips among some gaps, as a `Grader` keeps them."""
    distinct, numbers, made = np.unique(keys, return_inverse=True, return_counts=True)
    wrong = np.bincount(numbers[is_wrong], minlength=len(distinct))
    kept = (wrong >= _FEWEST_TIMES) & (_share(wrong, made) >= _LEAST_SHARE)
    return {_spell(int(distinct[n])): [int(wrong[n]), int(made[n])] for n in np.flatnonzero(kept)}


def find_slips(
    slips: Mapping[str, Sequence[int]], units: Units, is_cut: Bools, free: Bools, pasts: Ints
) -> Slips:
    """`pasts` holds one past the last unit of each word."""
    table = sorted([(-1, 0, 0), *((_key(pair), *times) for pair, times in slips.items())])
    known, wrong, made = np.array(table).T
    keys = gap_keys(units, is_cut)
    slots = known.searchsorted(keys).clip(max=len(known) - 1)
    gaps = np.flatnonzero((known[slots] == keys) & free)
    gaps = gaps[np.argsort(_share(wrong, made)[slots[gaps]], kind="stable")]
    # A cut has a word on each side. The worst slip is written last.
    words = np.stack([pasts.searchsorted(gaps + 1), pasts.searchsorted(gaps + 2)], axis=1).ravel()
    gaps = np.repeat(gaps, 2)
    found = Slips(*np.zeros((3, len(pasts)), dtype=np.int64))
    found.gap[words] = gaps
    found.wrong[words], found.made[words] = wrong[slots[gaps]], made[slots[gaps]]
    return found


def _share(wrong: Ints, made: Ints) -> Reals:
    return wrong / (made + 1)


def _spell(key: int) -> str:
    left, right = divmod(key >> 1, 1 << _SYMBOL_BITS)
    return chr(left) + _CUT_MARK * (key & 1) + chr(right)


def _key(pair: str) -> int:
    return (ord(pair[0]) << _SYMBOL_BITS | ord(pair[-1])) << 1 | (len(pair) > 2)
