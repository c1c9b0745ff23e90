"""The gaps that no model decides: at whitespace, and in numbers, addresses and emoji."""

import re
from typing import Self

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints, ranges
from cijie.core.text.units import EMOJI_SYMBOL, Units

_FREE, _CUT, _JOINED = -1, 1, 0

# Matched on the original: a full-width comma between digits is punctuation, not a separator.
_NUMBER = re.compile(r"(?<!\d)(?:\d{1,3}(?:,\d{3}(?!\d))+(?:[.．]\d+)*|\d+(?:[.．]\d+)+)")
_URL_BODY = r"[-\w.~:/?#@!$&*+,;=%]"
_BRACKETED = rf"\({_URL_BODY}*\)|\[{_URL_BODY}*\]"
# Trailing punctuation and an unopened bracket belong to the sentence.
_URL = re.compile(
    rf"(?<![a-z])(?:(?:https?|ftp)://|www\.)(?:{_URL_BODY}|{_BRACKETED})*(?:[\w/=#-]|{_BRACKETED})",
    re.ASCII | re.IGNORECASE,
)
_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)+", re.A | re.I)
# Full-width addresses count too, but not the punctuation that ends a Chinese clause.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) not in "，；！？（）"}


class Constraints:
    """For the gap after each unit, whether it must be cut, must be joined, or is free."""

    def __init__(self, units: Units) -> None:
        self._units = units
        self._gaps = np.full(len(units), _FREE, dtype=np.int8)

    @classmethod
    def of(cls, units: Units) -> Self:
        self = cls(units)
        emoji = units.symbols == ord(EMOJI_SYMBOL)
        self._gaps[units.before_space | emoji | np.roll(emoji, -1)] = _CUT
        self._join(_spans(_NUMBER, units.text))
        if any(mark in units.folded for mark in ("@", "://", "www.")):
            narrow = units.text.translate(_NARROW)
            self.make_words(_spans(_EMAIL, narrow))
            self.make_words(_spans(_URL, narrow))
        return self

    def copy(self) -> Self:
        twin = type(self)(self._units)
        twin._gaps[:] = self._gaps
        return twin

    def make_words(self, spans: Ints) -> None:
        """Make one word of each (start, end) pair of character offsets."""
        firsts, ends = self._join(spans)
        self._gaps[firsts - 1] = self._gaps[ends - 1] = _CUT

    def cut_at(self, offsets: Ints) -> None:
        self._gaps[self._units.starts.searchsorted(offsets) - 1] = _CUT

    def _join(self, spans: Ints) -> tuple[Ints, Ints]:
        """Join the units that each span touches. Returns their ranges."""
        firsts = self._units.ends.searchsorted(spans[:, 0], side="right")
        ends = self._units.starts.searchsorted(spans[:, 1])
        self._gaps[ranges(firsts, ends - firsts - 1)] = _JOINED
        return firsts, ends

    @property
    def cuts(self) -> Bools:
        return np.asarray(self._gaps == _CUT)

    @property
    def free(self) -> Bools:
        return np.asarray(self._gaps == _FREE)

    def apply(self, probabilities: Floats) -> Floats:
        return np.where(self.free, probabilities, self._gaps).astype(np.float32)

    def open_offsets(self) -> Bools:
        """For each offset from 0 to the text's length, whether a word may begin or end there."""
        may_cut = self._gaps != _JOINED
        is_open = np.zeros(len(self._units.text) + 1, dtype=np.bool_)
        is_open[self._units.ends[may_cut]] = True
        is_open[self._units.starts[np.roll(may_cut, 1)]] = True
        return is_open


def _spans(pattern: re.Pattern[str], text: str) -> Ints:
    return np.array([match.span() for match in pattern.finditer(text)], np.int64).reshape(-1, 2)
