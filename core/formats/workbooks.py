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
