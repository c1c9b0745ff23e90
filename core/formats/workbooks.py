"""Excel files: cells as the text that they show."""

import datetime
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from cijie.core.errors import CijieError
from cijie.core.formats.limits import (
    MAX_SHEET_ROWS,
    archive_members,
    check_lines,
    damaged,
)

# What XML cannot hold, Excel spells as _x0001_.
_SPELT = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")
_SAMPLE_ROWS = 50


class Workbook:
    """The sheets of an Excel file. `unsaved` notes each formula met that has no saved value."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        import openpyxl

        self._name = name
        archive_members(name, file)
        try:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        except Exception as error:  # openpyxl lets the errors of every parser below it through
            raise damaged(name) from error
        self._pages: dict[str, Any] = {page.title: page for page in book.worksheets}
        self.sheets = tuple(self._pages)
        self.unsaved: dict[str, dict[str, None]] = {title: {} for title in self.sheets}
        if not self.sheets:
            raise damaged(name)

    def filled_sheets(self) -> list[str]:
        return [title for title in self.sheets if self._first_rows(title) or self.unsaved[title]]

    def likeliest_sheet(self) -> str:
        """Hidden sheets, empty ones and covers of a line or two lose to the others."""

        def promise(title: str) -> tuple[bool, bool, bool]:
            rows = self._first_rows(title)
            return rows > 0, self._pages[title].sheet_state == "visible", rows > 2

        return max(self.sheets, key=promise)

    def rows(self, title: str) -> Iterator[tuple[int, list[str]]]:
        """Those that are not empty."""
        if title not in self.sheets:
            raise CijieError(
                "{file} has no sheet {name!r}. Choose from {choices}.",
                file=self._name,
                name=title,
                choices=", ".join(self.sheets),
            )
        try:
            for number, cells in _filled_cells(self._pages[title], self.unsaved[title]):
                check_lines(self._name, number, MAX_SHEET_ROWS)
                width = max((column for column in cells if cells[column].strip()), default=0)
                row = [""] * width
                for column, shown in cells.items():
                    if column <= width:
                        row[column - 1] = shown
                if row:
                    yield number, row
        except CijieError:
            raise
        except Exception as error:
            raise damaged(self._name) from error

    def _first_rows(self, title: str) -> int:
        return len(list(islice(self.rows(title), 3)))


def _filled_cells(page: Any, unsaved: dict[str, None]) -> Iterator[tuple[int, dict[int, str]]]:
    """`iter_rows` would pad each row as far as its last styled cell, and hide formulas."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            cell = super().parse_cell(element)
            is_formula = element.find(FORMULA_TAG) is not None
            if is_formula and cell["value"] is None and element.get("t") != "str":
                unsaved[ReadOnlyCell(page, **cell).coordinate] = None
            return cell

    book = page.parent
    with page._get_source() as source:
        parser = Parser(
            source,
            page._shared_strings,
            True,
            book.epoch,
            book._date_formats,
            book._timedelta_formats,
        )
        for number, cells in parser.parse():
            filled = (ReadOnlyCell(page, **cell) for cell in cells if cell["value"] is not None)
            yield number, {cell.column: _shown(cell) for cell in filled}


def _shown(cell: Any) -> str:
    value = cell.value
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
