"""Writes CoNLL-U that passes level 1 of UD's validator, or that says why a sentence cannot."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from cijie.core.errors import CijieWarning
from cijie.core.formats.headers import column_names
from cijie.core.formats.line_writers import Results, filled, grades_of, one_line, tokens_of
from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Record
from cijie.core.formats.segmented import NO_SPACE
from cijie.core.formats.tags import EMPTY, WordTags
from cijie.core.text.segmentation import Segmentation

_OWN_KEYS = ("sent_id", "text", "criterion", "source", "line")
_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
_FAULT_COMMENT = "# UD's validator refuses {characters}: it wants NFC, and no U+FFFD\n"
_MOST_NAMED = 5
_GRADE_NOTE = re.compile("(?:Grade|Confidence)=")


class ConlluWriter:
    """A sentence for each record and criterion. The text is never changed to suit the validator."""

    def __init__(self, *, dummy_heads: bool) -> None:
        self._dummy_heads = dummy_heads
        self._identifiers = _Identifiers()
        self._faulty = 0
        self._first_fault: dict[str, object] = {}

    def lines(self, results: Results, provenance: Provenance) -> Iterator[str]:
        opening = f"# {str(provenance).replace('=', '-')}\n"
        for record, rows in filled(results):
            identifier = self._identifiers.following(record.columns.get("sent_id", ""))
            for name, row in rows.items():
                sent_id = identifier if len(rows) == 1 else f"{identifier}-{_unspaced(name)}"
                comments = opening + _comments(record, sent_id, name)
                opening = ""
                tokens = _tokens(record, row, self._dummy_heads, marks_spaces=True)
                yield comments + self._fault(record, comments) + tokens

    @property
    def notices(self) -> list[CijieWarning]:
        """What the user should know of the lines made so far."""
        notice = CijieWarning(
            "Sentences that UD's validator will refuse: {count:,}. It wants Unicode NFC and no "
            "U+FFFD, but {place} holds {characters}. The text is written unchanged, and a comment "
            "marks each such sentence.",
            count=self._faulty,
            **self._first_fault,
        )
        return [notice] if self._faulty else []

    def _fault(self, record: Record, comments: str) -> str:
        """The comments hold the text, and so every character of the words."""
        if _REPLACEMENT not in comments and unicodedata.is_normalized("NFC", comments):
            return ""
        changed = Counter(comments) - Counter(unicodedata.normalize("NFC", comments))
        culprits = [c for c in comments if c == _REPLACEMENT or c in changed]
        marks = [c for c in comments if unicodedata.combining(c)]  # they are only out of order
        named = list(dict.fromkeys(culprits or marks))[:_MOST_NAMED]
        characters = " ".join(f"U+{ord(character):04X}" for character in named)
        place = f"{record.source or '-'}:{record.line}"
        self._first_fault = self._first_fault or {"place": place, "characters": characters}
        self._faulty += 1
        return _FAULT_COMMENT.format(characters=characters)


def conll_lines(results: Results, _: Provenance) -> Iterator[str]:
    """CoNLL-X, which has the same columns and no comments."""
    for record, rows in filled(results):
        for row in rows.values():
            yield _tokens(record, row, dummy_heads=False, marks_spaces=False)


def _tokens(record: Record, row: Segmentation, dummy_heads: bool, marks_spaces: bool) -> str:
    tags = record.tags_of(row) or [WordTags()] * len(row)
    # UD's scorer needs a tree, so where there is none, every word may hang from the first.
    if dummy_heads and any(word.head == EMPTY for word in tags):
        tags = [_hung(word, is_root=number == 0) for number, word in enumerate(tags)]
    if row.grading:
        tags = [_graded(word, *grade) for word, grade in zip(tags, grades_of(row), strict=True)]
    lines = []
    for number, ((word, glued), fields) in enumerate(zip(tokens_of(row), tags, strict=True), 1):
        columns = _columns(fields, glued and marks_spaces)
        lines.append(f"{number}\t{' '.join(word.split())}\t{columns}\n")
    return "".join(lines) + "\n"


def _graded(tags: WordTags, grade: str, confidence: float) -> WordTags:
    """The grade joins the notes in MISC, in place of any that was read with them."""
    notes = [note for note in tags.misc.split("|") if not _GRADE_NOTE.match(note) and note != EMPTY]
    return tags._replace(misc="|".join([*notes, f"Grade={grade}", f"Confidence={confidence}"]))


@lru_cache
def _hung(tags: WordTags, is_root: bool) -> WordTags:
    return tags._replace(head="0" if is_root else "1", deprel="root" if is_root else "dep")


@lru_cache
def _columns(tags: WordTags, glued: bool) -> str:
    notes = [NO_SPACE] * glued + [tags.misc] * (tags.misc != EMPTY)
    return "\t".join([*tags[:-1], "|".join(notes) or EMPTY])


class _Identifiers:
    """A record's own `sent_id`, or else its number. One that is taken gets -2, -3 and so on."""

    def __init__(self) -> None:
        self._count = 0
        self._numbered = 0  # numbers are not remembered one by one, to keep memory flat
        self._copies: dict[str, int] = {}

    def following(self, given: str) -> str:
        self._count += 1
        base = _unspaced(given)
        if not base and str(self._count) not in self._copies:
            self._numbered = self._count
            return str(self._count)
        identifier = base = base or str(self._count)
        while identifier in self._copies or self._could_be_a_number_given_out(identifier):
            self._copies[base] = self._copies.get(base, 1) + 1
            identifier = f"{base}-{self._copies[base]}"
        self._copies[identifier] = 1
        return identifier

    def _could_be_a_number_given_out(self, identifier: str) -> bool:
        highest = str(self._numbered)
        is_number = identifier.isascii() and identifier.isdecimal() and identifier[0] != "0"
        return is_number and (len(identifier), identifier) <= (len(highest), highest)


def _comments(record: Record, sent_id: str, criterion: str) -> str:
    columns = {key: value for key, value in record.columns.items() if key != "sent_id"}
    keys = column_names([*_OWN_KEYS, *(one_line(key).replace("=", "-") for key in columns)])
    values = [sent_id, record.text, criterion, record.source, str(record.line), *columns.values()]
    return "".join(
        f"# {key} = {one_line(value).strip()}\n"
        for key, value in zip(keys, values, strict=True)
        if value.strip()
    )


def _unspaced(text: str) -> str:
    return "_".join(text.split())
