"""What the scorer takes from files: two segmentations of one text, and a word list."""

from collections.abc import Callable, Sequence

from cijie.core.errors import CijieError, CijieWarning, warn
from cijie.core.formats.detection import format_of_name
from cijie.core.formats.limits import within_limits
from cijie.core.formats.opening import OpenFile
from cijie.core.formats.records import TABLE_FORMATS, Format, ReadOptions, Record
from cijie.core.formats.tables import delimited_rows
from cijie.core.scoring.counts import KnownWords
from cijie.core.text.segmentation import Segmentation


def sentences_of(records: Sequence[Record]) -> list[Segmentation]:
    return [record.segmentation for record in records if record.segmentation]


def read_known_words(
    name: str,
    data: bytes,
    encoding: str | None = None,
    say: Callable[[Sequence[CijieWarning]], None] = warn,
) -> KnownWords:
    """A word list, a table or a training text: whatever stands between spaces is a word."""
    file = OpenFile(name, within_limits(name, data), ReadOptions(encoding=encoding))
    rows = file.one_sheet() if file.archive_format() is Format.XLSX else None
    if format_of_name(name) in TABLE_FORMATS:
        rows = rows or delimited_rows(name, file.lines(), "," if name.endswith(".csv") else "\t")
    texts = (cell for row in rows for cell in row.cells) if rows else file.lines()
    words = KnownWords(word for text in texts for word in text.split())
    say(file.notices)
    if words:
        return words
    raise CijieError("{file} has no words. Give a word list or a training text.", file=name)
