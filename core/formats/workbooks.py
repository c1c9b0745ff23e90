"""Excel files: cells in as the text that they show, and text out as text, never as a formula."""

import datetime
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from numbers import Real
from typing import IO, Any

from cijie.core.errors import CijieError
from cijie.core.formats.limits import (
    MAX_CELL_CHARACTERS,
    MAX_SHEET_ROWS,
    archive_members,
    check_lines,
    damaged,
)

Sheet = tuple[Sequence[str], Iterable[Sequence[object]]]

# What XML cannot hold, Excel spells as _x0001_; so an underscore that begins the like is spelt too.
_UNSPEAKABLE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPELT = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_NOT_IN_TITLES = re.compile(r"[\[\]:*?/\\\x00-\x1f]")
_SAMPLE_ROWS = 50


class Workbook:
    """One sheet of an Excel file: the one named, or else the first that looks like the data."""

    def __init__(self, name: str, file: IO[bytes], sheet: str | None = None) -> None:
        import openpyxl

        self._name = name
        archive_members(name, file)
        try:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        except Exception as error:  # openpyxl lets the errors of every parser below it through
            raise damaged(name) from error
        self._sheets = {page.title: page for page in book.worksheets}
        self.sheets = tuple(self._sheets)
        if not self.sheets:
            raise damaged(name)
        if sheet is not None and sheet not in self.sheets:
            raise CijieError(
                "{file} has no sheet {name!r}. Choose from {choices}.",
                file=name,
                name=sheet,
                choices=", ".join(self.sheets),
            )
        self.sheet = sheet or max(self.sheets, key=self._promise)

    def rows(self, title: str) -> Iterator[tuple[int, list[str]]]:
        page: Any = self._sheets[title]
        page.reset_dimensions()  # many programs state the size wrongly
        try:
            for number, cells in enumerate(page.iter_rows(), 1):
                check_lines(self._name, number, MAX_SHEET_ROWS)
                yield number, [_shown(cell) for cell in cells]
        except CijieError:
            raise
        except Exception as error:
            raise damaged(self._name) from error

    def _promise(self, title: str) -> tuple[bool, bool, bool]:
        """Hidden sheets, empty ones and covers of a line or two lose to the others."""
        filled = [cells for _, cells in islice(self.rows(title), _SAMPLE_ROWS) if any(cells)]
        return bool(filled), self._sheets[title].sheet_state == "visible", len(filled) > 2


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _SPELT.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        shown = str(value) if isinstance(value, int) else f"{value:.15g}"
        return shown.zfill(len(cell.number_format) * (set(cell.number_format) == {"0"}))
    return str(value)


def write_workbook(file: IO[bytes], sheets: Mapping[str, Sheet], description: str = "") -> None:
    import openpyxl

    book = openpyxl.Workbook(write_only=True)
    book.properties.creator = "Cijie"
    book.properties.description = _UNSPEAKABLE.sub(" ", description)
    for title, (header, rows) in sheets.items():
        page = book.create_sheet(_NOT_IN_TITLES.sub(" ", title)[:31].strip("' ") or None)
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
        if len(text) > MAX_CELL_CHARACTERS or row > MAX_SHEET_ROWS:
            raise CijieError(
                "Row {row:,} does not fit in Excel, which holds {rows:,} rows and {size:,} "
                "characters in a cell. Export CSV or JSONL instead.",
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
