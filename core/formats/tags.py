"""What a corpus says of each word besides its edges, in one shape for all formats."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

EMPTY = "_"
UNKNOWN_TAG = "UNK"  # where a format demands a tag, and the word has none


class WordTags(NamedTuple):
    """CoNLL-U's columns after the word. A format with one tag to a word fills `xpos`."""

    lemma: str = EMPTY
    upos: str = EMPTY
    xpos: str = EMPTY
    feats: str = EMPTY
    head: str = EMPTY
    deprel: str = EMPTY
    deps: str = EMPTY
    misc: str = EMPTY

    @property
    def tag(self) -> str:
        """The part of speech, for a format with room for one."""
        return next((tag for tag in (self.xpos, self.upos) if tag != EMPTY), UNKNOWN_TAG)


@lru_cache(maxsize=1000)
def tagged_as(tag: str) -> WordTags:
    return WordTags(xpos=EMPTY if tag == UNKNOWN_TAG else tag or EMPTY)


def as_columns(tags: Sequence[WordTags]) -> dict[str, Sequence[str]]:
    """Each field that some word has, with its value for every word."""
    columns = zip(WordTags._fields, zip(*tags, strict=True), strict=False)
    return {field: values for field, values in columns if set(values) != {EMPTY}}


def from_columns(columns: Mapping[str, object], words: int) -> list[WordTags]:
    """The reverse of `as_columns`. Whatever does not have that shape gives no tags."""
    lists = [columns.get(field, [EMPTY] * words) for field in WordTags._fields]
    usable = [values for values in lists if isinstance(values, list) and len(values) == words]
    if len(usable) < len(lists):
        return []
    return [WordTags(*map(_one_field, values)) for values in zip(*usable, strict=True)]


def carried_over(
    tags: Sequence[WordTags], old: Sequence[Hashable], new: Sequence[Hashable]
) -> list[WordTags]:
    """The tags of the new spans: those of a word that stays, less the tree that has changed."""
    kept = {
        span: word._replace(head=EMPTY, deprel=EMPTY, deps=EMPTY)
        for span, word in zip(old, tags, strict=True)
    }
    return [kept.get(span, WordTags()) for span in new]


def _one_field(value: object) -> str:
    return " ".join(str(value).split()) or EMPTY
