"""Tells which of a million spans hold the same string, without making the strings."""

from collections.abc import Sequence

import numpy as np

from cijie.core.arrays import Bools, Hashes, Ints, code_points
from cijie.core.text.folding import fold

_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64


class SpanKeys:
    """A 64-bit polynomial hash of any span of one text, each in constant time."""

    def __init__(self, text: str) -> None:
        # Scattered first, since neighbouring code points would cancel each other too easily.
        values = (code_points(text) + np.uint64(1)) * np.uint64(0xBF58476D1CE4E5B9)
        values ^= values >> np.uint64(29)
        values *= _powers(_BASE, len(text))
        self._sums = np.concatenate([np.zeros(1, dtype=np.uint64), np.cumsum(values)])
        self._shifts = _powers(pow(_BASE, -1, 2**64), len(text))

    def __call__(self, starts: Ints, ends: Ints) -> Hashes:
        keys: Hashes = (self._sums[ends] - self._sums[starts]) * self._shifts[starts]
        return keys


def keys_of(strings: Sequence[str]) -> Hashes:
    """The keys that these strings have in any text."""
    edges = np.cumsum([0, *map(len, strings)])
    return SpanKeys("".join(strings))(edges[:-1], edges[1:])


def locate(keys: Hashes | Ints, wanted: Hashes | Ints) -> Ints:
    """The place of each wanted key among `keys`, which are sorted, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, places, -1)


def slices(text: str, starts: Ints, ends: Ints) -> list[str]:
    return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]


def containing(strings: Sequence[str], search: str) -> Bools:
    """Which strings hold the search, whatever its script, width or case."""
    if not (wanted := fold(search.strip())):
        return np.ones(len(strings), dtype=np.bool_)
    return np.array([wanted in fold(string) for string in strings], dtype=np.bool_)


def _powers(base: int, count: int) -> Hashes:
    return np.full(count, base, dtype=np.uint64).cumprod(dtype=np.uint64)
