"""Units: what a model sees as one symbol, each with its range in the original text."""

from dataclasses import dataclass

import numpy as np
import regex

from cijie.core.arrays import Bools, Bytes, Ints, Symbols, code_points
from cijie.core.text.folding import SIMPLIFIED, TRADITIONAL, CharacterTable, fold, scripts

# Runs stand for themselves by length alone. No other unit can fold to these ASCII symbols.
DIGIT_SYMBOLS = "12345"
LETTER_SYMBOLS = "abbc"
EMOJI_SYMBOL = "e"

_OTHER, _SPACE, _LINE_END, _DIGIT, _LETTER, _EMOJI, _CLUSTERING = range(7)
_PATTERNS = {
    _DIGIT: regex.compile(r"\p{Nd}"),
    _EMOJI: regex.compile(r"[\p{Extended_Pictographic}\p{Regional_Indicator}]"),
    _LETTER: regex.compile(r"(?![\p{Han}\p{Bopomofo}])\p{L}"),
}
_JOINS_NEIGHBOURS = regex.compile(r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=CR}\p{GCB=LF}]")
_CLUSTER = regex.compile(r"\X")
_KEYCAP = "\N{COMBINING ENCLOSING KEYCAP}"


def _kind_of(character: str) -> int:
    if character.isspace():
        return _LINE_END if character in "\n\r" else _SPACE
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.match(character)), _OTHER)


_KINDS = CharacterTable(lambda c: chr(_CLUSTERING if _JOINS_NEIGHBOURS.match(c) else _kind_of(c)))


def fuses(left: str, right: str) -> bool:
    """Whether two characters side by side belong to one run of letters or of digits."""
    kind = _KINDS[ord(left)]
    return kind == _KINDS[ord(right)] and ord(kind) in (_DIGIT, _LETTER)


@dataclass(frozen=True)
class Units:
    """The units of a text of any number of lines. Whitespace belongs to no unit.

    Every array has one item for each unit. "The gap" of a unit is the one that follows it.
    """

    text: str
    folded: str
    starts: Ints
    ends: Ints
    symbols: Symbols
    ends_line: Bools
    script: Ints  # 1 where only traditional script has the character, -1 for simplified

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


def split_units(text: str) -> Units:
    folded = fold(text)
    kinds = np.frombuffer(text.translate(_KINDS).encode("ascii"), dtype=np.uint8).copy()
    continues = _join_clusters(text, kinds)
    is_run = (kinds == _DIGIT) | (kinds == _LETTER)
    extends_run = np.append(False, is_run[1:] & (kinds[1:] == kinds[:-1]))[: len(text)]
    inside = continues | extends_run
    visible = (kinds != _SPACE) & (kinds != _LINE_END)
    starts = np.flatnonzero(visible & ~inside)
    ends = np.flatnonzero(visible & ~np.append(inside[1:], False)[: len(text)]) + 1

    symbols = code_points(folded)[starts]
    symbols[kinds[starts] == _EMOJI] = ord(EMOJI_SYMBOL)
    for kind, by_length in ((_DIGIT, DIGIT_SYMBOLS), (_LETTER, LETTER_SYMBOLS)):
        runs = kinds[starts] == kind
        lengths = np.minimum((ends - starts)[runs], len(by_length))
        symbols[runs] = code_points(by_length)[lengths - 1]

    line_numbers = np.cumsum(kinds == _LINE_END)[starts]
    ends_line = np.append(line_numbers[1:] != line_numbers[:-1], True)[: len(starts)]
    marks = code_points(scripts(text))[starts]
    script = (marks == ord(TRADITIONAL)).astype(np.int64) - (marks == ord(SIMPLIFIED))
    return Units(text, folded, starts, ends, symbols, ends_line, script)


def _join_clusters(text: str, kinds: Bytes) -> Bools:
    """Give each grapheme cluster one kind, and mark the characters that continue a cluster."""
    continues = np.zeros(len(text), dtype=np.bool_)
    # Few lines have a cluster of several characters, and only those pay for the full rules.
    line_ends = np.append(np.flatnonzero(kinds == _LINE_END), len(text))
    for line in np.unique(np.searchsorted(line_ends, np.flatnonzero(kinds == _CLUSTERING))):
        offset = int(line_ends[line - 1]) + 1 if line else 0
        for cluster in _CLUSTER.finditer(text[offset : line_ends[line]]):
            start, end = offset + cluster.start(), offset + cluster.end()
            if end - start > 1 or kinds[start] == _CLUSTERING:
                kind = _EMOJI if _KEYCAP in cluster[0] else _kind_of(text[start])
                kinds[start:end] = _OTHER if kind == _SPACE else kind
                continues[start + 1 : end] = True
    return continues
