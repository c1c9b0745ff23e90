"""CSV and Excel files, written so that text stays text and is never run as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from numbers import Real
from typing import IO, Any

from cijie.core.errors import CijieError
from cijie.core.formats.limits import MAX_CELL_CHARACTERS, MAX_SHEET_ROWS

Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]

# A spreadsheet runs such a CSV cell as a formula, unless an apostrophe comes first.
FORMULA = re.compile(r"'*\s*(?:[=@]|[+-](?![\d.]*$))")

# What XML cannot hold, Excel spells as _x0001_; so an underscore that begins the like is spelt too.
_UNSPEAKABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\\x00-\x1f]")
_SAMPLE_ROWS = 50
_LONGEST_TITLE = 31


def stream_csv(
    file: IO[bytes], header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ","
) -> None:
    """UTF-8 with the byte order mark by which Excel knows it."""
    line = io.StringIO("\ufeff")
    line.seek(1)
    writer = csv.writer(line, delimiter=delimiter)
    for row in chain([header], rows):
        writer.writerow(f"'{c}" if isinstance(c, str) and FORMULA.match(c) else c for c in row)
        file.write(line.getvalue().encode())
        line.seek(0)
        line.truncate()


def write_csv(
    header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ","
) -> bytes:
    file = io.BytesIO()
    stream_csv(file, header, rows, delimiter)
    return file.getvalue()


def write_xlsx(
    header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "Cijie"
) -> bytes:
    return write_sheets({title: (header, rows)})


def write_sheets(sheets: Mapping[str, Sheet]) -> bytes:
    """An Excel file with a sheet for each title, given as its header and its rows."""
    file = io.BytesIO()
    write_workbook(file, sheets)
    return file.getvalue()


def write_workbook(file: IO[bytes], sheets: Mapping[str, Sheet], description: str = "") -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    book.properties.creator = "Cijie"
    book.properties.description = _UNSPEAKABLE.sub(" ", description)
    for title, (header, rows) in sheets.items():
        page = book.create_sheet(_sheet_title(title))
        try:
            _fill(page, header, rows)
        finally:
            page.close()
    book.save(file)


def _fill(page: Any, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(value: object, row: int) -> object:
        if value is None or isinstance(value, Real):
            return value if value is not None and math.isfinite(value) else None
        text = _UNSPEAKABLE.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
        if _utf_16_units(text) > MAX_CELL_CHARACTERS or row > MAX_SHEET_ROWS:
            raise CijieError(
                "Row {row:,} does not fit in Excel, which holds {rows:,} rows and {size:,} "
                "characters in a cell (𠮷 or an emoji counts as two). Export CSV or JSONL instead.",
                row=row,
                rows=MAX_SHEET_ROWS,
                size=MAX_CELL_CHARACTERS,
            )
        made = WriteOnlyCell(page, text)
        made.data_type, made.number_format = "s", "@"
        if row == 1:
            made.font = Font(bold=True)
        return made

    rows = iter(rows)
    sample = [header, *islice(rows, _SAMPLE_ROWS)]
    for number, column in enumerate(zip(*sample, strict=False), 1):
        width = max(len(str(value).encode("gb18030", "replace")) for value in column)
        page.column_dimensions[get_column_letter(number)].width = min(width, 60) + 3
    page.freeze_panes = "A2"
    for number, row in enumerate(chain(sample, rows), 1):
        page.append([cell(value, number) for value in row])


def _sheet_title(title: str) -> str | None:
    title = _NOT_IN_TITLES.sub(" ", title)[:_LONGEST_TITLE]
    while _utf_16_units(title) > _LONGEST_TITLE:
        title = title[:-1]
    return title.strip("' ") or None


def _utf_16_units(text: str) -> int:
    """The length by which Excel goes: 𠮷 and most emoji count twice."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
