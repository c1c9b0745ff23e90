"""Where two files that should hold one text first differ."""

from collections.abc import Sequence
from itertools import zip_longest

from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.text.alignment import first_difference

_UNNAMED = "the text"


def require_same_text(gold: Sequence[Record], output: Sequence[Record]) -> None:
    """Refuse at the first difference, by its line in each file. Whitespace is no difference."""
    for wanted, given in zip_longest(gold, output):
        if wanted is None or given is None:
            extra = wanted or given
            raise CijieError(
                "The texts differ: {file} goes on at line {line} with {text!r}, where the other "
                "has ended. Give files of the same text.",
                file=extra.source or _UNNAMED,
                line=extra.line,
                text=extra.text[:12],
            )
        if difference := first_difference(*("".join(r.text.split()) for r in (wanted, given))):
            raise CijieError(
                "The texts differ at character {position}: {gold_file}, line {gold_line} has "
                "{gold!r}, but {file}, line {line} has {output!r}. Give files of the same text, "
                "with its characters and lines unchanged.",
                gold_file=wanted.source or _UNNAMED,
                gold_line=wanted.line,
                file=given.source,
                line=given.line,
                **difference._asdict(),
            )
