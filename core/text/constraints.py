"""The gaps that no model decides: at whitespace, and in numbers, addresses and emoji."""

import re
from typing import Self

import numpy as np

from core.arrays import Bools, Floats
from core.text.units import EMOJI_SYMBOL, Units

_FREE, _CUT, _JOINED = -1, 1, 0

# Matched on the original: a full-width comma between digits is punctuation, not a separator.
_NUMBER = re.compile(r"(?<!\d)(?:\d{1,3}(?:,\d{3}(?!\d))+(?:[.．]\d+)*|\d+(?:[.．]\d+)+)")
_URL_BODY = r"[-\w.~:/?#@!$&*+,;=%]"
_URL = re.compile(
    rf"(?<![a-z])(?:(?:https?|ftp)://|www\.)(?:{_URL_BODY}|[(\[]{_URL_BODY}*[)\]])*"
    r"(?:[\w/=#-]|(?<=[\w(\[])[)\]]|\(\w*\))",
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
        for number in _NUMBER.finditer(units.text):
            first, end = self.unit_range(*number.span())
            self._gaps[first : end - 1] = _JOINED
        if any(mark in units.folded for mark in ("@", "://", "www.")):
            narrow = units.text.translate(_NARROW)
            for pattern in (_EMAIL, _URL):
                for address in pattern.finditer(narrow):
                    self.make_word(*address.span())
        return self

    def copy(self) -> Self:
        twin = type(self)(self._units)
        twin._gaps[:] = self._gaps
        return twin

    def unit_range(self, start: int, end: int) -> tuple[int, int]:
        """The units that the characters from `start` to `end` touch."""
        first = self._units.ends.searchsorted(start, side="right")
        return int(first), int(self._units.starts.searchsorted(end))

    def make_word(self, start: int, end: int) -> None:
        first, last = self.unit_range(start, end)
        self._gaps[first : last - 1] = _JOINED
        self._gaps[[first - 1, last - 1]] = _CUT

    def cut_at(self, offset: int) -> None:
        self._gaps[self._units.starts.searchsorted(offset) - 1] = _CUT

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
