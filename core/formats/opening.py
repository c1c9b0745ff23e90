"""What all readers share: a file as lines or as a table, how it was read, and what was left out."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from cijie.core.errors import CijieError, CijieWarning
from cijie.core.formats.decoding import Lines
from cijie.core.formats.headers import Heading, Subject, find_heading
from cijie.core.formats.limits import archive_members
from cijie.core.formats.records import ALL_SHEETS, Format, ReadOptions
from cijie.core.formats.tables import SAMPLE_LINES, Row, filled_rows
from cijie.core.formats.workbooks import Workbook

_OTHER_FILES = {
    b"%PDF-": "PDF",
    b"PK\x03\x04": "ZIP",
    b"\x1f\x8b\x08": "gzip",
    b"\x89PNG\r\n": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"\x40\x15\x00\x00": "Sogou .scel",
    b"{\\rtf1": "RTF",
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": ".doc/.xls",
}


class OpenFile:
    """The attributes say what has been detected so far, so they help even after an error."""

    def __init__(self, name: str, file: IO[bytes], options: ReadOptions) -> None:
        self.name = name
        self.sheets: tuple[str, ...] = ()
        self.sheet: str | None = None
        self.header_row: int | None = None
        self.column_names: list[str] = []
        self.column: str | None = None
        self._file, self._options = file, options
        self._lines: Lines | None = None
        self._notices: list[CijieWarning] = []

    @property
    def encoding(self) -> str | None:
        return self._lines.encoding if self._lines else None

    @property
    def notices(self) -> list[CijieWarning]:
        """What was left out or may be misread. It is complete once the file has been read."""
        return self._notices + (self._lines.notices if self._lines else [])

    def archive_format(self) -> Format | None:
        members = archive_members(self.name, self._seekable()) if self._kind() == "ZIP" else []
        folders = {member.partition("/")[0] for member in members}
        if members:
            self._file.seek(0)
        return Format.XLSX if "xl" in folders else Format.DOCX if "word" in folders else None

    def lines(self, *, is_hint: bool = False) -> Iterator[str]:
        if kind := self._kind():
            raise CijieError(
                "{file} is a {kind} file, not text. Save it as UTF-8 text, .docx or .xlsx.",
                file=self.name,
                kind=kind,
            )
        self._lines = Lines(self._file, self.name, self._options.encoding, is_hint=is_hint)
        return iter(self._lines)

    def sheet_rows(self) -> Iterator[tuple[str, Iterator[Row]]]:
        """Each sheet that is asked for, or else the one that looks like the data."""
        book, asked = Workbook(self.name, self._seekable()), self._options.sheet
        self.sheets, self.sheet = book.sheets, asked or book.likeliest_sheet()
        is_all = asked == ALL_SHEETS and asked not in book.sheets
        if not asked and (others := [s for s in book.filled_sheets() if s != self.sheet]):
            self._notice(
                "{file}: reading only the sheet {name!r}, and not {others}. "
                "Choose which to read (--sheet).",
                name=self.sheet,
                others=", ".join(map(repr, others)),
            )
        for title in book.filled_sheets() if is_all else [self.sheet]:
            yield title, self._rows_of(book, title)

    def one_sheet(self) -> Iterator[Row]:
        (_, rows), *others = list(self.sheet_rows()) or [("", iter(()))]
        if others:
            raise CijieError(
                "{file}: a dictionary is read from one sheet. Choose it (--sheet).", file=self.name
            )
        return rows

    def _rows_of(self, book: Workbook, title: str) -> Iterator[Row]:
        yield from filled_rows(book.rows(title))
        if cells := list(book.unsaved[title]):
            self._notice(
                "{file}: formulas with no saved value are read as empty: {count:,}, such as "
                "{cell}. Open the file in a spreadsheet program and save it.",
                count=len(cells),
                cell=f"{title}!{cells[0]}",
            )

    def table(self, rows: Iterable[Row], subject: Subject) -> tuple[Heading, Iterator[Row]]:
        """The top of a table, and all the rows under it."""
        rows = iter(rows)
        sample = list(islice(rows, SAMPLE_LINES + (self._options.header_row or 0)))
        heading = find_heading(sample, subject, self._options)
        self.header_row = heading.header.line if heading.header else 0
        if self._options.header_row is None:
            guessed = [heading.header] if heading.header and heading.is_doubtful else []
            if skipped := [*heading.titles, *guessed]:
                self._notice(
                    "{file}: left out as a title or a header: {rows}. "
                    "If that is wrong, set the header row (--header-row).",
                    rows=", ".join(repr(" ".join(filter(None, r.cells))[:30]) for r in skipped),
                )
        return heading, chain(heading.body, rows)

    def _notice(self, template: str, /, **values: object) -> None:
        self._notices.append(CijieWarning(template, file=self.name, **values))

    def _kind(self) -> str | None:
        """What the first bytes show the file to be, if that is not text."""
        if isinstance(self._file, io.BufferedReader):  # a pipe cannot go back
            start = b"" if self._file.isatty() else self._file.peek(8)
        else:
            start = self._file.read(8)
            self._file.seek(0)
        return next((kind for mark, kind in _OTHER_FILES.items() if start.startswith(mark)), None)

    def _seekable(self) -> IO[bytes]:
        if not self._file.seekable():
            self._file = io.BytesIO(self._file.read())
        return self._file
