"""The gaps that no model decides: at whitespace, and in numbers, addresses, hashtags and emoji."""

import re
from copy import copy
from typing import Self

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints, code_points, ranges
from cijie.core.text.folding import INVISIBLE
from cijie.core.text.units import DIGIT_SYMBOLS, EMOJI_SYMBOL, Units

_FREE, _CUT, _JOINED = -1, 1, 0

_DIGIT_AND_SIGN = re.compile(r"\d\W\d")  # no number or date is without it
# Matched on the original: a full-width comma between digits is punctuation, not a separator.
_NUMBER = re.compile(r"\d(?<!\d\d)(?:\d{0,2}(?:,\d{3}(?!\d))+(?:[.．]\d+)*|\d*(?:[.．]\d+)+)")
# Dates, times, phone numbers and ranges. In a table's 0.8－1.2, the dash is a minus sign.
_SEPARATED = re.compile(r"\d(?<!\d\d)\d*(?:(?:[‐‑–—/／:：∶]|(?<!\d[.．·]\d)[-－])\d+)+")
_AREA_CODE = re.compile(r"\(\+?\d{2,4}\)(?=\d{3})")
# The sign in C#, 3#楼, #1 and the note #F is left to the model, unless it ends a hashtag.
_HASHTAG = re.compile(r"(?<!\d)(?<!(?<![a-z])[a-z])#(?![a-g]\b)(?:(?!\d+#)[^#\n]{1,64}#|(?!\d))")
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
    """For the gap after each unit, whether it must be cut, must be joined, or is free.

    Some free gaps are tied: those around the separators of one date are cut all or none.
    """

    def __init__(self, units: Units) -> None:
        self._units = units
        self._gaps = np.full(len(units), _FREE, dtype=np.int8)
        self._tied = self._ties = np.zeros(0, dtype=np.int64)  # gaps, and each one's group

    @classmethod
    def of(cls, units: Units) -> Self:
        self = cls(units)
        # A symbol is a space only where a mark sits on one.
        alone = (units.symbols == ord(EMOJI_SYMBOL)) | (units.symbols == ord(" "))
        self._gaps[units.before_space | alone] = self._gaps[:-1][alone[1:]] = _CUT
        text, folded = units.text, units.folded
        if len(units.invisible):
            text, folded = INVISIBLE.sub("", text), INVISIBLE.sub("", folded)
        if _DIGIT_AND_SIGN.search(text):
            self._join(self._spans(_NUMBER, text))
            self._tie(self._spans(_SEPARATED, text))
        if "(" in folded:
            self._set_ends_apart(self._spans(_AREA_CODE, folded))
        if "#" in folded:
            self._set_ends_apart(self._spans(_HASHTAG, folded))
        if any(mark in folded for mark in ("@", "://", "www.")):
            narrow = text.translate(_NARROW)
            self.make_words(self._spans(_EMAIL, narrow))
            self.make_words(self._spans(_URL, narrow))
        return self

    def copy(self) -> Self:
        twin = copy(self)
        twin._gaps = self._gaps.copy()
        return twin

    def make_words(self, spans: Ints) -> None:
        """Make one word of each (start, end) pair of character offsets."""
        firsts, ends = self._join(spans)
        self._gaps[firsts - 1] = self._gaps[ends - 1] = _CUT

    def cut_at(self, offsets: Ints) -> None:
        self._gaps[self._units.starts.searchsorted(offsets) - 1] = _CUT

    def _join(self, spans: Ints) -> tuple[Ints, Ints]:
        """Join the units that each span touches. Returns their ranges."""
        firsts, ends = self._units.touched_by(spans).T
        self._gaps[ranges(firsts, ends - firsts - 1)] = _JOINED
        return firsts, ends

    def _set_ends_apart(self, spans: Ints) -> None:
        """Make a word of the first and of the last character of each span."""
        signs = (spans - [0, 1]).ravel()
        self.make_words(np.stack([signs, signs + 1], axis=1))

    def _tie(self, spans: Ints) -> None:
        """Tie the gaps around the like separators of each span, so 9:00-9:30 may be two times."""
        firsts, ends = self._units.touched_by(spans).T
        inside = ranges(firsts, ends - firsts)
        symbols = self._units.symbols[inside]
        separates = ~np.isin(symbols, code_points(DIGIT_SYMBOLS))
        kinds = np.repeat(firsts, ends - firsts) << 32 | symbols
        self._tied = np.concatenate([inside[separates] - 1, inside[separates]])
        self._ties = np.tile(np.unique(kinds[separates], return_inverse=True)[1], 2)

    def _spans(self, pattern: re.Pattern[str], visible: str) -> Ints:
        """Where a pattern matches in the text, given less its invisible characters."""
        spans = np.array([m.span() for m in pattern.finditer(visible)], np.int64).reshape(-1, 2)
        hidden = self._units.invisible
        visible_before = hidden - np.arange(len(hidden))
        return spans + visible_before.searchsorted(spans - [0, 1], side="right")

    @property
    def cuts(self) -> Bools:
        return np.asarray(self._gaps == _CUT)

    @property
    def free(self) -> Bools:
        return np.asarray(self._gaps == _FREE)

    @property
    def tied(self) -> Bools:
        tied = np.zeros(len(self._gaps), dtype=np.bool_)
        tied[self._tied] = True
        return tied & self.free

    def apply(self, probabilities: Floats) -> Floats:
        """The probabilities with the certain gaps set, and tied gaps at their group's mean."""
        free = self.free
        applied = np.where(free, probabilities, self._gaps).astype(np.float32, copy=False)
        if len(self._tied):
            tied, ties = self._tied[free[self._tied]], self._ties[free[self._tied]]
            applied[tied] = np.bincount(ties, applied[tied])[ties] / np.bincount(ties)[ties]
        return applied

    def open_offsets(self) -> Bools:
        """For each offset from 0 to the text's length, whether a word may begin or end there."""
        may_cut = self._gaps != _JOINED
        is_open = np.zeros(len(self._units.text) + 1, dtype=np.bool_)
        is_open[self._units.ends[may_cut]] = True
        is_open[self._units.starts[np.roll(may_cut, 1)]] = True
        return is_open
