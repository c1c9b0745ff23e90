"""What a reader sees as one character, and so what is never cut."""

from collections.abc import Iterator

import regex

from cijie.core.text.folding import INVISIBLE

_TONE = "[ˉˊˇˋ˙˪˫]"
_SYLLABLE = r"(?=\p{Bopomofo})(?:[ㄅ-ㄙ]?[ㄧ-ㄩ]?[ㄚ-ㄦ]|[ㄅ-ㄙ]?[ㄧ-ㄩ]|.)"
_MARKS = r"[\p{GCB=Extend}\p{GCB=SpacingMark}\p{GCB=ZWJ}]*"
_ZHUYIN = rf"(?:{_SYLLABLE}{_TONE}|˙{_SYLLABLE}){_MARKS}"
_NOT_SPACE = r"[^\s\x1c-\x1f]"  # as `str.isspace` has it
_UNSEEN = rf"(?:(?={INVISIBLE.pattern})\X)*+"
_CLUSTER = regex.compile(
    rf"(?={_NOT_SPACE}){_UNSEEN}(?:(?={_NOT_SPACE})(?:{_ZHUYIN}|\X){_UNSEEN})?|\X"
)
_FLAG = regex.compile(r"\p{Regional_Indicator}{2}")

# A text with none of these, and no invisible character, has one character in each cluster.
JOINS_NEIGHBOURS = regex.compile(
    rf"[^\p{{GCB=Other}}\p{{GCB=Control}}\p{{GCB=CR}}\p{{GCB=LF}}]|{_TONE}"
)


def clusters(text: str) -> Iterator[tuple[int, int]]:
    """The spans of Unicode's grapheme clusters, with two additions.

    A zhuyin syllable with a tone mark is one. An invisible character goes with the cluster
    before it or, after whitespace, with the next.
    """
    # At each flag, \X counts all the flags before it. An accented letter clusters alike.
    return (found.span() for found in _CLUSTER.finditer(_FLAG.sub("e\u0301", text)))
