"""What another tool changed in a text, besides cutting it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Ints, code_points
from cijie.core.text.correspondence import PackedText

LINE_END = "⏎"
_LONGEST_SHOWN, _MOST_LINES = 24, 5
_NEAR = 3  # characters; a line end that moves no further takes a closing mark along

_Found = Iterator[tuple[int, str, str]]  # a place in the text, what it has, and what the copy has


class TextChange(NamedTuple):
    text: str
    given: str  # in its place. Either may be empty
    lines: list[int]  # of the text, once for each time


def list_changes(
    text: PackedText, copy: PackedText, places: Ints, numbers: Sequence[int], separators: str
) -> list[TextChange]:
    """The commonest first. A separator that was taken for a cut is no change."""
    lines: dict[tuple[str, str], list[int]] = defaultdict(list)
    found = sorted([*_characters(text, copy, places), *_line_ends(text, copy, places)])
    at = text.line_at(np.array([place for place, *_ in found], dtype=np.int64))
    for line, (_, own, given) in zip(at.tolist(), found, strict=True):
        if given or own.strip(separators):
            lines[own, given].append(numbers[line])
    changes = [TextChange(*change, where) for change, where in lines.items()]
    return sorted(changes, key=lambda change: -len(change.lines))


def spell_change(side: str) -> str:
    """One side of a change, short enough for a table."""
    side = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in side[: _LONGEST_SHOWN + 1])
    return (side if len(side) <= _LONGEST_SHOWN else f"{side[:_LONGEST_SHOWN]}…") or "∅"


def spell_lines(lines: Sequence[int]) -> str:
    distinct = list(dict.fromkeys(lines))
    return ", ".join(map(str, distinct[:_MOST_LINES])) + ", …" * (len(distinct) > _MOST_LINES)


def _characters(text: PackedText, copy: PackedText, places: Ints) -> _Found:
    matched = np.flatnonzero(places >= 0)
    same = matched[code_points(text.text)[matched] == code_points(copy.text)[places[matched]]]
    own = np.concatenate([[-1], same, [len(text.text)]])
    other = np.concatenate([[-1], places[same], [len(copy.text)]])
    for gap in np.flatnonzero((np.diff(own) > 1) | (np.diff(other) > 1)).tolist():
        (start, end), (first, last) = own[gap : gap + 2].tolist(), other[gap : gap + 2].tolist()
        place = start + 1 if end > start + 1 else max(start, 0)
        yield place, text.text[start + 1 : end], copy.text[first + 1 : last]


def _line_ends(text: PackedText, copy: PackedText, places: Ints) -> _Found:
    matched = np.flatnonzero(places >= 0)
    own = np.diff(text.line_at(matched)) > 0
    other = np.diff(copy.line_at(places[matched])) > 0
    gaps = np.flatnonzero(own != other).tolist()[::-1]
    while gaps:
        gap, moved = gaps.pop(), ""
        place = int(matched[gap])
        if gaps and gaps[-1] - gap <= _NEAR and own[gaps[-1]] != own[gap]:
            moved = text.text[place + 1 : matched[gaps.pop()] + 1]
        early, late = LINE_END + moved, moved and moved + LINE_END
        yield (place, early, late) if own[gap] else (place, late, early)
