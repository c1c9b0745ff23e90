"""What all readers share: a file as lines or as a table, how it was read, and what was left out."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from cijie.core.errors import CijieError, CijieWarning
from cijie.core.formats.decoding import Lines
from cijie.core.formats.headers import Heading, Subject, find_heading
from cijie.core.formats.limits import archive_members
from cijie.core.formats.records import Format, ReadOptions
from cijie.core.formats.tables import SAMPLE_LINES, Row, filled_rows
from cijie.core.formats.workbooks import Workbook

_OTHER_FILES = {
    b"%PDF-": "PDF",
    b"PK\x03\x04": "ZIP",
    b"\x1f\x8b\x08": "gzip",
    b"\x89PNG\r\n": "PNG",
    b"\xff\xd8\xff": "JPEG",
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

    def sheet_rows(self) -> Iterator[Row]:
        book = Workbook(self.name, self._seekable(), self._options.sheet)
        self.sheets, self.sheet = book.sheets, book.sheet
        if len(book.sheets) > 1 and not self._options.sheet:
            notice = CijieWarning(
                "{file}: reading only the sheet {name!r}. Choose another (--sheet).",
                file=self.name,
                name=book.sheet,
            )
            self._notices.append(notice)
        return filled_rows(book.rows(book.sheet))

    def table(self, rows: Iterable[Row], subject: Subject) -> tuple[Heading, Iterator[Row]]:
        """The top of a table, and all the rows under it."""
        rows = iter(rows)
        sample = list(islice(rows, SAMPLE_LINES + (self._options.header_row or 0)))
        heading = find_heading(sample, subject, self._options)
        self.header_row = heading.header.line if heading.header else 0
        return heading, chain(heading.body, rows)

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
