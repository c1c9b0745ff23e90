"""The syntax of one line of a word list: plain, jieba's or pkuseg's."""

import re
from collections.abc import Iterable

from cijie.core.dictionary.entry import Entry, Kind, kind_of, make_entry

_LONGEST_LINE = 1_000  # far beyond any valid entry, and it keeps the patterns quick
_LONGEST_TAG = 4  # where a tag could as well be a word
_COUNT = r"\d{1,18}"
_TAG = r"(?:[a-z][a-z\d_]*|[A-Z]+[a-z]?)"
# Without a count, capitals are more often a part of the word, as in 维生素 C.
_LONE_TAG = r"(?:[a-z][a-z\d_]*|NN|NR|NT|VV|VA|JJ|AD|PER|LOC|ORG|TIME)"
_JIEBA = re.compile(rf"(.*?\S)\s+(?:({_COUNT})(?:\s+({_TAG}))?|({_LONE_TAG}))")
_TAG_FIRST = re.compile(rf"(.*?\S)\s+({_LONE_TAG})\s+({_COUNT})(?:\s+{_LONE_TAG}\s+{_COUNT})*")
_IS_COUNT, _IS_TAG = re.compile(_COUNT), re.compile(_TAG)


def parse_line(line: str, kind: Kind = Kind.SUGGEST, is_jieba: bool = False) -> Entry:
    """A word, alone or with a count and a tag. A tab always ends the word.

    After Latin letters a lone number or word may be a part of the entry (iPhone 15, Blue note),
    and is taken for a count or a tag only in a file that `is_jieba`.
    """
    if "\t" in line.lstrip():
        word, *fields = line.lstrip().split("\t")
        return from_fields(word, fields, kind)
    word, count, tag = _take_apart(line.strip(), is_jieba)
    return make_entry(word, kind_of(word, kind), (), "", count, tag)


def from_fields(word: str, fields: Iterable[str], kind: Kind) -> Entry:
    """A word and unnamed fields, which are told apart by their look."""
    frequency, tag, notes = None, "", []
    for field in filter(None, map(str.strip, fields)):
        if frequency is None and _IS_COUNT.fullmatch(field):
            frequency = int(field)
        elif not tag and len(field) <= _LONGEST_TAG and _IS_TAG.fullmatch(field):
            tag = field
        else:
            notes.append(field)
    return make_entry(word, kind_of(word, kind), (), "; ".join(notes), frequency, tag)


def has_count_or_tag(line: str) -> bool:
    """Whether the line is in jieba's format beyond doubt."""
    return "\t" not in line and _take_apart(line.strip(), is_jieba=False)[0] != line.strip()


def _take_apart(line: str, is_jieba: bool) -> tuple[str, int | None, str]:
    found = len(line) <= _LONGEST_LINE and _JIEBA.fullmatch(line)
    if not found:
        return line, None, ""
    word, count, tag, lone_tag = found.groups()
    if count and tag:
        return word, int(count), tag
    swapped = _TAG_FIRST.fullmatch(line)
    if swapped and not swapped[1][-1].isascii():
        return swapped[1], int(swapped[3]), swapped[2]
    if word[-1].isascii() and (not is_jieba or len(lone_tag or "") > _LONGEST_TAG):
        return line, None, ""
    return word, int(count) if count else None, lone_tag or ""
