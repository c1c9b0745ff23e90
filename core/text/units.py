"""Units: what a model sees as one symbol, each with its range in the original text."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import regex

from cijie.core.arrays import Bools, Bytes, Ints, Symbols, code_points
from cijie.core.text.clusters import JOINS_NEIGHBOURS, clusters
from cijie.core.text.folding import (
    INVISIBLE,
    SIMPLIFIED,
    TRADITIONAL,
    CharacterTable,
    fold,
    scripts,
)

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
_KEYCAP = "\N{COMBINING ENCLOSING KEYCAP}"


def _kind_of(character: str) -> int:
    if character.isspace():
        return _LINE_END if character in "\n\r" else _SPACE
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(character)), _OTHER)


def _kind_before_clustering(character: str) -> str:
    if INVISIBLE.match(character):
        return chr(_INVISIBLE)
    return chr(_CLUSTERING if JOINS_NEIGHBOURS.match(character) else _kind_of(character))


_KINDS = CharacterTable(_kind_before_clustering)


def fuses(left: str, right: str) -> bool:
    """Whether two characters side by side belong to one run of letters or of digits."""
    kind = _KINDS[ord(left)]
    return kind == _KINDS[ord(right)] and ord(kind) in (_DIGIT, _LETTER)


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
        return np.append(self.starts[1:] > self.ends[:-1], True)[: len(self)]

    @property
    def lines(self) -> tuple[Ints, Ints]:
        """The first unit of each line that has any, and one past its last."""
        ends = np.flatnonzero(self.ends_line) + 1
        return np.append(0, ends)[:-1], ends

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
    folded = fold(text)
    kinds = np.frombuffer(text.translate(_KINDS).encode("ascii"), dtype=np.uint8).copy()
    invisible = np.flatnonzero(kinds == _INVISIBLE)
    continues, leading = _join_clusters(text, kinds)
    is_run = (kinds == _DIGIT) | (kinds == _LETTER)
    extends_run = np.append(False, is_run[1:] & (kinds[1:] == kinds[:-1]))[: len(text)]
    inside = continues | extends_run
    visible = (kinds != _SPACE) & (kinds != _LINE_END)
    starts = np.flatnonzero(visible & ~inside)
    ends = np.flatnonzero(visible & ~np.append(inside[1:], False)[: len(text)]) + 1

    heads = starts + leading[starts]
    symbols = code_points(folded)[heads]
    symbols[kinds[starts] == _EMOJI] = ord(EMOJI_SYMBOL)
    continuing = np.flatnonzero(continues)  # a run's length is in clusters
    for kind, by_length in ((_DIGIT, DIGIT_SYMBOLS), (_LETTER, LETTER_SYMBOLS)):
        runs = kinds[starts] == kind
        lengths = continuing.searchsorted(starts[runs]) - continuing.searchsorted(ends[runs])
        lengths += (ends - starts)[runs]
        symbols[runs] = code_points(by_length).take(lengths - 1, mode="clip")

    line_numbers = np.cumsum(kinds == _LINE_END)[starts]
    ends_line = np.append(line_numbers[1:] != line_numbers[:-1], True)[: len(starts)]
    marks = code_points(scripts(text))[heads]
    script = (marks == ord(TRADITIONAL)).astype(np.int64) - (marks == ord(SIMPLIFIED))
    return Units(text, folded, starts, ends, symbols, ends_line, script, invisible)


def _join_clusters(text: str, kinds: Bytes) -> tuple[Bools, Ints]:
    """Give each cluster one kind. Returns which characters continue a cluster and, at the start
    of each, how many invisible ones come before its first visible one.
    """
    continues = np.zeros(len(text), dtype=np.bool_)
    leading = np.zeros(len(text), dtype=np.int64)
    # Few lines have a cluster of several characters, and only those pay for the full rules.
    line_ends = np.append(np.flatnonzero(kinds == _LINE_END), len(text))
    for line in np.unique(np.searchsorted(line_ends, np.flatnonzero(kinds >= _CLUSTERING))):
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
