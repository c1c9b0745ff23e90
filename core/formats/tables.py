"""CSV, TSV and Excel files as rows of text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from cijie.core.errors import CijieError
from cijie.core.formats.limits import MAX_BYTES
from cijie.core.formats.table_writers import FORMULA

SAMPLE_LINES = 200

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)

csv.field_size_limit(MAX_BYTES)


class Row(NamedTuple):
    line: int
    cells: list[str]  # with no empty ones at the end


def filled_rows(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for line, cells in rows:
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield Row(line, cells)


def delimited_rows(
    name: str, lines: Iterable[str], usual_delimiter: str, delimiters: str = "\t,;|"
) -> Iterator[Row]:
    """The rows of CSV or TSV. The usual delimiter holds unless another fits the file better."""
    lines = iter(lines)
    sample = list(islice(lines, SAMPLE_LINES))
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        delimiter, sample[0] = hint[1], ""
    else:
        delimiter = max(usual_delimiter + delimiters, key=lambda d: _fit(sample, d))
        first = next(filter(None, sample), "")
        if delimiter == "," and delimiter not in first and not _fit(sample, delimiter):
            delimiter = "\N{INFORMATION SEPARATOR ONE}"  # one column, whose commas need no quotes
    quoted = delimiter != "\t" or _quotes_pair_up(sample)
    return filled_rows(_parse(name, chain(sample, lines), delimiter, quoted))


def _fit(sample: Sequence[str], delimiter: str) -> float:
    """The share of rows that the delimiter cuts to one width, if that is most of them."""
    rows = [row for row in csv.reader(sample, delimiter=delimiter) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    share = max(widths.values(), default=0) / max(len(rows), 1)
    return share if share >= 0.5 else 0


def _quotes_pair_up(sample: Sequence[str]) -> bool:
    """Spreadsheets quote the cells of a TSV file; to most other tools a quote is just text."""
    reader = csv.reader(sample, delimiter="\t", strict=True)
    try:
        list(reader)
    except csv.Error:
        return reader.line_num == SAMPLE_LINES  # the sample may end inside a cell
    return True


def _parse(
    name: str, lines: Iterable[str], delimiter: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        (f"{line}\n" for line in lines),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, [c[1:] if c[:1] == "'" and FORMULA.match(c) else c for c in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise CijieError(
            "{file}, line {line}: a quotation mark is not closed where its cell ends. "
            "Double the quotation marks inside a cell, or save the table as .xlsx.",
            file=name,
            line=line,
        ) from None
