"""One line of a user's dictionary."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import accumulate
from typing import Any

import regex

from cijie.core.errors import CijieError
from cijie.core.text.folding import key_of

SPLIT_MARK = "|"
LONGEST_ENTRY = 200
LONGEST_NOTE = 2_000

# A Chinese keyboard types the bar full-width.
_SPLIT_MARKS = re.compile(r" +[|｜] +|[|｜]")
_WHITESPACE = re.compile(r"\s")
_SURROGATE = re.compile("[\ud800-\udfff]")
# The only invisible characters that keys keep, since a program may use one as a separator.
CONTROL = regex.compile(r"(?![\s\x1c-\x1f])\p{Cc}")


class Kind(StrEnum):
    SUGGEST = "suggest"
    FORCE = "force"
    SPLIT = "split"


@dataclass(frozen=True, slots=True)
class Entry:
    """`make_entry` builds one from what a user typed."""

    text: str
    kind: Kind = Kind.SUGGEST
    criteria: frozenset[str] = frozenset()  # empty stands for all
    note: str = ""
    # These two change no cut. They are kept so that a jieba dictionary can be exported whole.
    frequency: int | None = None
    tag: str = ""

    @property
    def parts(self) -> list[str]:
        return self.text.split(SPLIT_MARK) if self.kind is Kind.SPLIT else [self.text]

    @property
    def surface(self) -> str:
        """The string that the entry is about, without its bars."""
        return self.text.replace(SPLIT_MARK, "") if self.kind is Kind.SPLIT else self.text

    @property
    def key(self) -> str:
        """The folded string that the entry matches."""
        return key_of(self.surface).strip()

    @property
    def cuts(self) -> tuple[int, ...]:
        """Where a split entry cuts its key."""
        if self.kind is not Kind.SPLIT:
            return ()
        heads = accumulate(self.parts[:-1])
        offsets = {len(key_of(head).lstrip()) for head in heads}
        return tuple(sorted(offset for offset in offsets if 0 < offset < len(self.key)))

    @property
    def identity(self) -> "Identity":
        """Entries that share this have the same effect on every text."""
        return key_of(self.text).strip(), self.kind, self.criteria

    def applies_to(self, criterion: str) -> bool:
        return not self.criteria or criterion in self.criteria


Identity = tuple[str, Kind, frozenset[str]]
_ALL_CRITERIA: frozenset[str] = frozenset()


def make_entry(
    text: str,
    kind: Kind = Kind.SUGGEST,
    criteria: Iterable[str] = (),
    note: str = "",
    frequency: int | None = None,
    tag: str = "",
) -> Entry:
    """A tidied and checked entry."""
    text = text.strip()
    if not key_of(text).strip():
        raise CijieError("The entry is empty. Type a word.")
    if not text.isprintable():
        if "\n" in text or "\r" in text:
            raise CijieError("The entry holds a line break. Keep it to one line.")
        text = _WHITESPACE.sub(" ", text)
    if len(text) > LONGEST_ENTRY:
        raise CijieError(
            "The entry has {length} characters. Shorten it to {limit}.",
            length=len(text),
            limit=LONGEST_ENTRY,
        )
    if len(note) + len(tag) > LONGEST_NOTE:
        raise CijieError(
            "The note is too long. Shorten it to {limit} characters.", limit=LONGEST_NOTE
        )
    if _SURROGATE.search(text + note + tag):
        raise CijieError("The entry is not valid Unicode. Check the encoding that it came in.")
    if kind is Kind.SPLIT:
        text = _tidy_split(text)
    scope = frozenset(criteria) if criteria else _ALL_CRITERIA
    return Entry(text, kind, scope, note.strip(), frequency, tag)


def revise(entry: Entry, **changed: Any) -> Entry:
    """The entry with some fields edited. Its bars and its kind follow each other."""
    values = asdict(entry) | changed
    kind = Kind(values["kind"])
    if "kind" not in changed and "text" in changed:
        kind = kind_of(values["text"], Kind.SUGGEST if kind is Kind.SPLIT else kind)
    elif "text" not in changed and kind is not Kind.SPLIT:
        values["text"] = entry.surface
    values["kind"] = kind
    return make_entry(**values)


def kind_of(text: str, default: Kind) -> Kind:
    """The kind of an entry that states none: a bar among other characters makes it a split."""
    has_bar = SPLIT_MARK in text or "｜" in text
    return Kind.SPLIT if has_bar and text.strip("|｜ ") else default


def first_invisible(text: str) -> str:
    """The code and name of the first control character, or nothing."""
    found = CONTROL.search(text)
    return f"U+{ord(found[0]):04X} {unicodedata.name(found[0], '')}".strip() if found else ""


def _tidy_split(text: str) -> str:
    parts = _SPLIT_MARKS.split(text)
    if len(parts) < 2 or not all(key_of(part).strip() for part in parts):
        raise CijieError("A split needs a bar with characters on both sides, as in 好|吃.")
    return SPLIT_MARK.join(parts)
