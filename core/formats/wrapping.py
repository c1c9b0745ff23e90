"""Makes paragraphs again of lines that were wrapped at a fixed width."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from statistics import median_high
from unicodedata import east_asian_width

from cijie.core.formats.records import Record
from cijie.core.formats.tables import SAMPLE_LINES

_FINISHED = re.compile(r"[。｡！？!?…：:.][”’\"'」』）)]*\s*$")
# A line that ends a sentence short of this share of the width ends its paragraph. One that ends
# none must be much shorter to count as a heading.
_LAST_LINE, _HEADING = 0.9, 0.6
_MOST_LINES = 1_000  # keeps a stream in flat memory


def join_lines(records: Iterable[Record]) -> Iterator[Record]:
    """A paragraph keeps the number of its first line. Lines of one subtitle are a paragraph."""
    records = iter(records)
    sample = list(islice(records, SAMPLE_LINES))
    texts = [record.text for record in sample if record.text.strip()]
    widths = [_width(text) for text in texts if not _FINISHED.search(text)]
    # Headings end no sentence either, but they are short.
    usual = median_high([w for w in widths if w * 2 > max(widths)] or [0])
    paragraph: list[Record] = []
    for record in chain(sample, records):
        if paragraph and not _continues(paragraph, record, usual):
            yield _joined(paragraph)
            paragraph = []
        paragraph.append(record)
    if paragraph:
        yield _joined(paragraph)


def _continues(paragraph: list[Record], record: Record, usual: int) -> bool:
    last = paragraph[-1]
    if not (last.text.strip() and record.text.strip()) or len(paragraph) >= _MOST_LINES:
        return False
    if last.columns or record.columns:
        return last.columns == record.columns
    if _indent(record.text) > _indent(last.text):
        return False
    share = _LAST_LINE if _FINISHED.search(last.text) else _HEADING
    # A line much longer than the others was never wrapped.
    return share * usual <= _width(last.text) <= usual / _HEADING


def _joined(paragraph: list[Record]) -> Record:
    text = paragraph[0].text
    for record in paragraph[1:]:
        text, more = text.rstrip(), record.text.lstrip()
        # English is wrapped at its spaces.
        is_spaced = text[-1].isascii() and text[-1] != "-" and more[0].isascii()
        is_number = text[-1].isdigit() and more[0].isdigit()
        text += " " * (is_spaced and not is_number) + more
    return replace(paragraph[0], text=text)


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())


def _width(text: str) -> int:
    return sum(2 if east_asian_width(c) in "WFA" else 1 for c in text.rstrip())
