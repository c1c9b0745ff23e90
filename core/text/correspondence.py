"""Which character is which, in a text and in a copy that another tool has changed a little."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from cijie.core.arrays import Bools, Ints, code_points
from cijie.core.text.folding import CharacterTable, fold

TOLERANCE = 0.05  # the share of letters that may differ. Punctuation and folded forms are free

_IS_LETTER = CharacterTable(lambda character: chr(character.isalnum()))
_ONLY_LETTERS = CharacterTable(lambda character: fold(character) * character.isalnum())
_PROBES, _PROBE_LETTERS, _PROBED_FROM = 100, 8, 10_000
_FEW_EDITS = 64  # a hint, with which rapidfuzz tries a narrow band first


def letters_of(text: str) -> str:
    """Its characters, letters and digits, folded: what makes it the text that it is."""
    return text.translate(_ONLY_LETTERS)


class PackedText:
    """Lines as one string with no whitespace."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = ["".join(line.split()) for line in lines]
        self.text = "".join(self.lines)
        self.edges = np.cumsum([0, *map(len, self.lines)])

    @cached_property
    def is_letter(self) -> Bools:
        return code_points(self.text.translate(_IS_LETTER)).astype(np.bool_)

    def line_at(self, places: Ints) -> Ints:
        return self.edges[:-1].searchsorted(places, side="right") - 1


def correspond(original: PackedText, copy: PackedText) -> Ints | None:
    """For each character, its place in the copy, or -1. None if the copy is another text."""
    folded, folded_copy = fold(original.text), fold(copy.text)
    if folded == folded_copy:
        return np.arange(len(folded))
    keys, copy_keys = list(map(letters_of, original.lines)), list(map(letters_of, copy.lines))
    if _is_plainly_other("".join(keys), "".join(copy_keys)):
        return None
    places = np.full(len(folded), -1)
    anchors = [(0, 0), *_anchors(original, copy, keys, copy_keys), (len(folded), len(folded_copy))]
    for (start, first), (end, last) in pairwise(anchors):
        edits = Levenshtein.opcodes(
            folded[start:end], folded_copy[first:last], score_hint=_FEW_EDITS
        )
        for edit in edits:
            if edit.tag in ("equal", "replace"):
                taken = np.arange(first + edit.dest_start, first + edit.dest_end)
                places[start + edit.src_start : start + edit.src_end] = taken
    kept = int((original.is_letter & is_alike(original, copy, places)).sum())
    letters, copy_letters = int(original.is_letter.sum()), int(copy.is_letter.sum())
    return places if max(letters, copy_letters) - kept <= round(TOLERANCE * letters) else None


def is_alike(original: PackedText, copy: PackedText, places: Ints) -> Bools:
    """Which characters have one in the copy that folds alike, or a mark in place of a mark."""
    alike = places >= 0
    own, other = np.flatnonzero(alike), places[alike]
    folds_alike = code_points(fold(original.text))[own] == code_points(fold(copy.text))[other]
    alike[own] = folds_alike | ~(original.is_letter[own] | copy.is_letter[other])
    return alike


def _anchors(
    original: PackedText, copy: PackedText, keys: list[str], copy_keys: list[str]
) -> Iterator[tuple[int, int]]:
    """The first letters of lines that both have. Between two, there is little to search."""
    for block in Levenshtein.opcodes(keys, copy_keys, score_hint=_FEW_EDITS).as_matching_blocks():
        for line, copy_line in zip(
            range(block.a, block.a + block.size), range(block.b, block.b + block.size), strict=True
        ):
            if keys[line]:
                yield _first_letter(original, line), _first_letter(copy, copy_line)


def _first_letter(text: PackedText, line: int) -> int:
    start, end = text.edges[line : line + 2]
    return int(start + text.is_letter[start:end].argmax())


def _is_plainly_other(letters: str, copy: str) -> bool:
    """A quick look, since aligning two long texts that have nothing in common takes minutes."""
    slack = round(TOLERANCE * len(letters))
    if abs(len(letters) - len(copy)) > slack:
        return True
    if len(letters) < _PROBED_FROM:
        return False
    starts = np.linspace(0, len(letters) - _PROBE_LETTERS, _PROBES, dtype=int).tolist()
    found = sum(
        copy.find(
            letters[at : at + _PROBE_LETTERS], max(at - slack, 0), at + slack + _PROBE_LETTERS
        )
        >= 0
        for at in starts
    )
    return found < _PROBES / 3
