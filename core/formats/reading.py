"""The one reading layer: a file of any format to records."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple

from cijie.core.criteria import BUILT_IN, UNC
from cijie.core.errors import CijieError
from cijie.core.formats import segmented
from cijie.core.formats.decoding import Lines
from cijie.core.formats.detection import detect_format, format_of_name
from cijie.core.formats.headers import cells_of, column_names, find_header, find_text_column
from cijie.core.formats.jsonl import read_jsonl
from cijie.core.formats.limits import archive_members, check_lines, check_size
from cijie.core.formats.paragraphs import read_docx, split_sentences
from cijie.core.formats.paths import file_name, open_file, read_whole
from cijie.core.formats.records import Document, Format, ReadOptions, Record
from cijie.core.formats.tables import Row, delimited_rows, filled_rows
from cijie.core.formats.workbooks import Workbook
from cijie.core.text.segmentation import Segmentation

__all__ = [
    "Attempt",
    "Document",
    "Format",
    "ReadOptions",
    "Reader",
    "Record",
    "attempt_document",
    "read_document",
    "read_file",
    "read_segmented",
    "segmented_records",
    "stream_segmented",
]

DETECT = ReadOptions()
_SAMPLE_LINES = 200


class Reader:
    """The records of a file in turn, blank lines included.

    The attributes say what has been detected so far, so they help even after an error.
    With `words`, the file is known to be segmented and is never taken for raw text.
    """

    def __init__(
        self, name: str, file: IO[bytes], options: ReadOptions = DETECT, *, words: bool = False
    ) -> None:
        self.name = name
        self.format = options.format
        self.sheets: tuple[str, ...] = ()
        self.sheet: str | None = None
        self.header_row: int | None = None
        self.column_names: list[str] = []
        self.column: str | None = None
        self._file, self._options, self._words = file, options, words
        self._lines: Lines | None = None
        self._chooser = segmented.Chooser(options.criterion)

    @property
    def encoding(self) -> str | None:
        return self._lines.encoding if self._lines and not self._lines.is_in_doubt else None

    @property
    def criteria(self) -> list[str]:
        """Those under which the file gives its words."""
        return [name for name in self._chooser.met if name]

    def __iter__(self) -> Iterator[Record]:
        records = self._records()
        if self._words:
            records = map(self._with_words, records)
        if self._options.sentences:
            return chain.from_iterable(map(split_sentences, records))
        return records

    def _records(self) -> Iterator[Record]:
        name, options = self.name, self._options
        self.format = self.format or self._archive_format()
        if self.format is Format.DOCX:
            return read_docx(name, self._seekable())
        if self.format is Format.XLSX:
            book = Workbook(name, self._seekable(), options.sheet)
            self.sheets, self.sheet = book.sheets, book.sheet
            return self._table(filled_rows(book.rows()))

        self._lines = Lines(self._file, name, options.encoding)
        lines: Iterable[str] = iter(self._lines)
        if self.format is None:
            sample = list(islice(lines, _SAMPLE_LINES))
            lines = chain(sample, lines)
            self.format = detect_format(name, sample)
            # Tabs may part words, unless the name or spaces in the cells say that it is a table.
            is_table = format_of_name(name) or any(" " in line.strip() for line in sample)
            if self._words and self.format is Format.TSV and not is_table:
                self.format = Format.SIGHAN
        if self._words and self.format is Format.TEXT:
            self.format = Format.SIGHAN
        numbered = enumerate(lines, 1)
        match self.format:
            case Format.CSV | Format.TSV:
                delimiter = "," if self.format is Format.CSV else "\t"
                return self._table(delimited_rows(name, lines, delimiter))
            case Format.SIGHAN:
                return segmented.read_sighan(name, numbered)
            case Format.SLASH_TAGS:
                return segmented.read_tagged(name, numbered, "/")
            case Format.UNDERSCORE_TAGS:
                return segmented.read_tagged(name, numbered, "_")
            case Format.BMES:
                return segmented.read_bmes(name, numbered)
            case Format.CONLL | Format.CONLLU:
                return segmented.read_conll(name, numbered, self._chooser)
            case Format.JSONL:
                return self._jsonl(numbered)
        return (Record(line, name, number) for number, line in numbered)

    def _seekable(self) -> IO[bytes]:
        return self._file if self._file.seekable() else io.BytesIO(self._file.read())

    def _archive_format(self) -> Format | None:
        if not self._file.seekable():
            return None
        is_archive = self._file.read(4) == b"PK\x03\x04"
        members = archive_members(self.name, self._file) if is_archive else []
        self._file.seek(0)
        folders = {member.partition("/")[0] for member in members}
        return Format.XLSX if "xl" in folders else Format.DOCX if "word" in folders else None

    def _jsonl(self, lines: segmented.Numbered) -> Iterator[Record]:
        key, keys = self._options.column, self.column_names
        for record in read_jsonl(self.name, lines, key, self._chooser, keys):
            self.column = keys[0] if keys else None
            yield record

    def _table(self, rows: Iterator[Row]) -> Iterator[Record]:
        asked = self._options.header_row
        rows = (row for row in rows if row.line >= (asked or 0))
        sample = list(islice(rows, _SAMPLE_LINES))
        if not sample:
            return
        header = find_header(sample) if asked is None else sample[0] if asked else None
        self.header_row = header.line if header else 0
        body = [row for row in sample if row.line > self.header_row]
        width = max(len(row.cells) for row in body or sample)
        # Where commas are not quoted, a text spills past the header into further cells.
        spills = header is not None and self.format is not Format.XLSX
        names = column_names(header.cells if header else [], 0 if spills else width)
        self.column_names = names
        self.column = names[find_text_column(self.name, names, body, self._options.column)]
        labelled = {cell.strip() for cell in header.cells} if header else set()
        margins = [n for i, n in enumerate(names) if n not in labelled and not cells_of(body, i)]
        for line, cells in chain(body, rows):
            if len(cells) > len(names) and spills:
                raise CijieError(
                    "{file}, line {line} has {count} cells, but the header has {width}. "
                    "Name every column, and quote any text that holds the separator.",
                    file=self.name,
                    line=line,
                    count=len(cells),
                    width=len(names),
                )
            labels = names if len(cells) <= len(names) else column_names(names, len(cells))
            columns = dict.fromkeys(labels, "") | dict(zip(labels, cells, strict=False))
            text = columns.pop(self.column)
            columns = {n: cell for n, cell in columns.items() if cell or n not in margins}
            yield self._row(text, line, columns)

    def _row(self, text: str, line: int, columns: dict[str, str]) -> Record:
        """A column that is named after a criterion, and spells the text, holds its words."""
        asked = self._options.criterion
        criteria = (*BUILT_IN, UNC, (asked or UNC).upper())
        rows = {
            name: words.split()
            for name, words in columns.items()
            if name.upper() in criteria and "".join(words.split()) == "".join(text.split())
        }
        words = self._chooser.choose(rows)
        others = {name: value for name, value in columns.items() if name not in rows or not text}
        cut = None if words is None else segmented.aligned(self.name, line, text, words)
        return Record(text, self.name, line, others, cut)

    def _with_words(self, record: Record) -> Record:
        if record.segmentation is not None or not record.text.strip():
            return record
        # A cell or a paragraph may hold words with spaces between them.
        if self.format not in (Format.JSONL, Format.CONLL, Format.CONLLU) and not any(
            name.upper() in (*BUILT_IN, UNC) for name in self.column_names
        ):
            (cut,) = segmented.read_sighan(self.name, [(record.line, record.text)])
            return replace(cut, columns=record.columns)
        raise CijieError(
            "{file}, line {line} holds no words, or those of several criteria. "
            "Choose one that it holds, or export one criterion alone.",
            file=self.name,
            line=record.line,
        )


class Attempt(NamedTuple):
    """A document or an error, and in either case what was detected."""

    reader: Reader
    document: Document | None
    error: CijieError | None


def attempt_document(
    name: str, data: bytes, options: ReadOptions = DETECT, *, words: bool = False
) -> Attempt:
    """As `read_document`, for a preview. A file with no text is an error too."""
    reader = Reader(name, io.BytesIO(data), options, words=words)
    try:
        document = _document(reader, data)
    except CijieError as error:
        return Attempt(reader, None, error)
    if not document.records:
        return Attempt(reader, None, CijieError("{file} holds no text.", file=name))
    return Attempt(reader, document, None)


def read_document(
    name: str, data: bytes, options: ReadOptions = DETECT, *, words: bool = False
) -> Document:
    """All the records that are not blank."""
    return _document(Reader(name, io.BytesIO(data), options, words=words), data)


def _document(reader: Reader, data: bytes) -> Document:
    check_size(reader.name, len(data))
    check_lines(reader.name, max(data.count(b"\n"), data.count(b"\r")))
    records = [record for record in reader if record.text.strip()]
    return Document(reader.name, reader.format or Format.TEXT, reader.encoding, records)


def read_file(path: Path, options: ReadOptions = DETECT) -> Document:
    return read_document(*read_whole(path), options)


def segmented_records(name: str, data: bytes, options: ReadOptions = DETECT) -> list[Record]:
    """The records of a segmented file, each with its `segmentation`."""
    return read_document(name, data, options, words=True).records


def stream_segmented(path: Path, options: ReadOptions = DETECT) -> Iterator[Record]:
    """As `segmented_records`, for a file of any size."""
    with open_file(path) as file:
        reader = Reader(file_name(path), file, options, words=True)
        yield from (record for record in reader if record.segmentation)


def read_segmented(path: Path, options: ReadOptions = DETECT) -> list[Segmentation]:
    """The sentences of a segmented file of any format. Blank lines are skipped."""
    return [r.segmentation for r in stream_segmented(path, options) if r.segmentation is not None]
