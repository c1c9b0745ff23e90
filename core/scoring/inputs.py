"""What the scorer takes from files: two segmentations of one text, and a word list."""

from collections.abc import Sequence
from itertools import zip_longest

from cijie.core.errors import CijieError
from cijie.core.formats.decoding import decode
from cijie.core.formats.limits import check_size
from cijie.core.formats.records import Record
from cijie.core.formats.tables import is_table, read_table
from cijie.core.scoring.counts import KnownWords, first_difference
from cijie.core.text.segmentation import Segmentation


def sentences_of(records: Sequence[Record]) -> list[Segmentation]:
    return [record.segmentation for record in records if record.segmentation]


def require_same_text(gold: Sequence[Record], output: Sequence[Record]) -> None:
    """Refuse at the first difference, by its line in each file. Whitespace is no difference."""
    for wanted, given in zip_longest(gold, output):
        if wanted is None or given is None:
            extra = wanted or given
            raise CijieError(
                "The texts differ: {file} goes on at line {line} with {text!r}, where the other "
                "has ended. Give files of the same text.",
                file=extra.source,
                line=extra.line,
                text=extra.text[:12],
            )
        if difference := first_difference(*("".join(r.text.split()) for r in (wanted, given))):
            raise CijieError(
                "The texts differ at character {position}: {gold_file}, line {gold_line} has "
                "{gold!r}, but {file}, line {line} has {output!r}. Give files of the same text, "
                "with its characters and lines unchanged.",
                gold_file=wanted.source,
                gold_line=wanted.line,
                file=given.source,
                line=given.line,
                **difference._asdict(),
            )


def read_known_words(name: str, data: bytes, encoding: str | None = None) -> KnownWords:
    """A word list, a table or a training text: whatever stands between spaces is a word."""
    check_size(name, len(data))
    if is_table(name):
        rows = read_table(name, data, encoding=encoding).rows
        text = " ".join(cell for row in rows for cell in row.cells)
    else:
        text = decode(data, name, encoding).text
    if words := KnownWords(text.split()):
        return words
    raise CijieError("{file} has no words. Give a word list or a training text.", file=name)
