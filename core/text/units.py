"""Units: what a model sees as one symbol, each with its range in the original text."""

import sys
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self

import numpy as np
import regex
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Bytes, Ints, Symbols, code_points, text_of
from cijie.core.text.clusters import JOINS_NEIGHBOURS, clusters
from cijie.core.text.folding import INVISIBLE, fold, script_of

# Runs stand for themselves by length alone. No other unit can fold to these ASCII symbols.
DIGIT_SYMBOLS = "12345"
LETTER_SYMBOLS = "abbc"
EMOJI_SYMBOL = "e"

_OTHER, _SPACE, _LINE_END, _DIGIT, _LETTER, _EMOJI, _CLUSTERING, _INVISIBLE = range(8)
_PATTERNS = {
    _DIGIT: regex.compile(r"\p{Nd}"),
    _EMOJI: regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]"),
    _LETTER: regex.compile(r"(?![\p{Han}\p{Bopomofo}])\p{L}"),
}
_CLASS_SYMBOLS = {
    _DIGIT: code_points(DIGIT_SYMBOLS),
    _LETTER: code_points(LETTER_SYMBOLS),
    _EMOJI: code_points(EMOJI_SYMBOL),
}
_KEYCAP = "\N{COMBINING ENCLOSING KEYCAP}"
# By code point, and filled as characters are first seen.
_TRAITS = np.zeros(
    sys.maxunicode + 1,
    np.dtype([("folded", "<u4"), ("kind", "u1"), ("script", "i1"), ("is_filled", "?")], align=True),
)


def _kind_of(character: str) -> int:
    if character.isspace():
        return _LINE_END if character in "\n\r" else _SPACE
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(character)), _OTHER)


@cache
def _kind_before_clustering(character: str) -> int:
    if INVISIBLE.match(character):
        return _INVISIBLE
    return _CLUSTERING if JOINS_NEIGHBOURS.match(character) else _kind_of(character)


def fuses(left: str, right: str) -> bool:
    """Whether two characters side by side belong to one run of letters or of digits."""
    kind = _kind_before_clustering(left)
    return kind == _kind_before_clustering(right) and kind in (_DIGIT, _LETTER)


def _traits_of(text: str) -> NDArray[np.void]:
    codes = code_points(text)
    if len(unseen := codes[~_TRAITS["is_filled"][codes]]):
        for new in map(chr, np.bincount(unseen).nonzero()[0].tolist()):
            _TRAITS[ord(new)] = ord(fold(new)), _kind_before_clustering(new), script_of(new), True
    return _TRAITS.take(codes)


@dataclass(frozen=True)
class Units:
    """The units of a text of any number of lines. Whitespace belongs to no unit.

    `invisible` holds the offsets of the text's invisible characters. Every other array has one
    item for each unit. "The gap" of a unit is the one that follows it.
    """

    text: str
    folded: str
    starts: Ints
    ends: Ints
    symbols: Symbols
    ends_line: Bools
    script: Ints  # 1 where only traditional script has the character, -1 for simplified
    invisible: Ints = field(default_factory=lambda: np.zeros(0, dtype=np.int64))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def before_space(self) -> Bools:
        return _and_last(self.starts[1:] > self.ends[:-1], len(self))

    @property
    def lines(self) -> tuple[Ints, Ints]:
        """The first unit of each line that has any, and one past its last."""
        ends = self.ends_line.nonzero()[0] + 1
        return np.concatenate([[0], ends])[:-1], ends

    def touched_by(self, spans: Ints) -> Ints:
        """For each (start, end) pair of character offsets, its first unit and one past its last."""
        firsts = self.ends.searchsorted(spans[:, 0], side="right")
        return np.stack([firsts, self.starts.searchsorted(spans[:, 1])], axis=1)

    def select(self, kept: Bools) -> Self:
        """Some of the lines, given by a mark on each of their units."""
        return replace(
            self,
            starts=self.starts[kept],
            ends=self.ends[kept],
            symbols=self.symbols[kept],
            ends_line=self.ends_line[kept],
            script=self.script[kept],
        )


def split_units(text: str) -> Units:
    traits = _traits_of(text)
    folded, kinds = traits["folded"], traits["kind"].copy()
    invisible = (kinds == _INVISIBLE).nonzero()[0]
    continues, leading = _join_clusters(text, kinds)
    is_run = (kinds == _DIGIT) | (kinds == _LETTER)
    inside = np.concatenate([continues, [False]])  # for each offset, whether a unit spans it
    inside[1:-1] |= is_run[1:] & (kinds[1:] == kinds[:-1])
    is_line_end = kinds == _LINE_END
    visible = (kinds != _SPACE) & ~is_line_end
    starts, ends = (visible & ~inside[:-1]).nonzero()[0], (visible & ~inside[1:]).nonzero()[0] + 1

    heads = starts + leading[starts]
    symbols = folded[heads]
    if len(classed := (kinds[starts] != _OTHER).nonzero()[0]):
        firsts, pasts = starts[classed], ends[classed]
        continuing = continues.nonzero()[0]  # a run's length is in clusters
        lengths = pasts - firsts + continuing.searchsorted(firsts) - continuing.searchsorted(pasts)
        for kind, by_length in _CLASS_SYMBOLS.items():
            of_kind = kinds[firsts] == kind
            symbols[classed[of_kind]] = by_length.take(lengths[of_kind] - 1, mode="clip")

    line_numbers = is_line_end.cumsum()[starts]
    return Units(
        text,
        text_of(folded),
        starts,
        ends,
        symbols,
        ends_line=_and_last(line_numbers[1:] != line_numbers[:-1], len(starts)),
        script=traits["script"][heads].astype(np.int64),
        invisible=invisible,
    )


def _and_last(between_units: Bools, units: int) -> Bools:
    """What holds at some gaps between units holds after the last one too."""
    return np.concatenate([between_units, [True]])[:units]


def _join_clusters(text: str, kinds: Bytes) -> tuple[Bools, Ints]:
    """Give each cluster one kind. Returns which characters continue a cluster and, at the start
    of each, how many invisible ones come before its first visible one.
    """
    continues = np.zeros(len(text), dtype=np.bool_)
    leading = np.zeros(len(text), dtype=np.int64)
    # Few lines have a cluster of several characters, and only those pay for the full rules.
    if not len(joining := (kinds >= _CLUSTERING).nonzero()[0]):
        return continues, leading
    line_ends = np.append(np.flatnonzero(kinds == _LINE_END), len(text))
    for line in np.unique(line_ends.searchsorted(joining)):
        offset = int(line_ends[line - 1]) + 1 if line else 0
        for first, past in clusters(text[offset : line_ends[line]]):
            start, end = offset + first, offset + past
            if end - start > 1 or kinds[start] >= _CLUSTERING:
                head = next((at for at in range(start, end) if kinds[at] != _INVISIBLE), start)
                kind = _EMOJI if _KEYCAP in text[start:end] else _kind_of(text[head])
                kinds[start:end] = _OTHER if kind == _SPACE else kind
                continues[start + 1 : end] = True
                leading[start] = head - start
    return continues, leading
