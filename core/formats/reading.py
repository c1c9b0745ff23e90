"""The one reading layer: a file of any format to records."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

from cijie.core.criteria import BUILT_IN, UNC
from cijie.core.errors import CijieError, warn
from cijie.core.formats import segmented
from cijie.core.formats.detection import detect_format, format_of_name
from cijie.core.formats.headers import TEXTS, cells_of, column_names, find_text_column
from cijie.core.formats.jsonl import read_jsonl
from cijie.core.formats.limits import within_limits
from cijie.core.formats.opening import OpenFile
from cijie.core.formats.paragraphs import read_docx, split_sentences
from cijie.core.formats.paths import read_whole
from cijie.core.formats.records import Document, Format, ReadOptions, Record
from cijie.core.formats.tables import SAMPLE_LINES, Row, delimited_rows
from cijie.core.text.segmentation import Segmentation

DETECT = ReadOptions()


class Reader(OpenFile):
    """The records of a file in turn, blank lines included.

    With `words`, the file is known to be segmented and is never taken for raw text.
    """

    def __init__(
        self, name: str, file: IO[bytes], options: ReadOptions = DETECT, *, words: bool = False
    ) -> None:
        super().__init__(name, file, options)
        self.format = options.format
        self._words = words
        self._chooser = segmented.Chooser(options.criterion)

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

    def document(self) -> Document:
        """All the records that are not blank. There must be one."""
        records = [record for record in self if record.text.strip()]
        if not records:
            raise CijieError("{file} holds no text.", file=self.name)
        return Document(self.name, self.format or Format.TEXT, self.encoding, records, self.notices)

    def _records(self) -> Iterator[Record]:
        name = self.name
        self.format = self.format or self.archive_format()
        if self.format is Format.DOCX:
            return read_docx(name, self._seekable())
        if self.format is Format.XLSX:
            return self._table(self.sheet_rows())

        lines = self.lines()
        if self.format is None:
            sample = list(islice(lines, SAMPLE_LINES))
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

    def _jsonl(self, lines: segmented.Numbered) -> Iterator[Record]:
        key, keys = self._options.column, self.column_names
        for record in read_jsonl(self.name, lines, key, self._chooser, keys):
            self.column = keys[0] if keys else None
            yield record

    def _table(self, rows: Iterator[Row]) -> Iterator[Record]:
        (_, header, body), rows = self.table(rows, TEXTS)
        if not (header or body):
            return
        width = max(len(row.cells) for row in body) if body else 0
        # Where commas are not quoted, a text spills past the header into further cells.
        spills = header is not None and self.format is not Format.XLSX
        names = column_names(header.cells if header else [], 0 if spills else width)
        self.column_names = names
        self.column = names[find_text_column(self.name, names, body, self._options.column)]
        labelled = {cell.strip() for cell in header.cells} if header else set()
        margins = [n for i, n in enumerate(names) if n not in labelled and not cells_of(body, i)]
        for line, cells in rows:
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


def read_document(
    name: str, data: bytes, options: ReadOptions = DETECT, *, words: bool = False
) -> Document:
    return Reader(name, within_limits(name, data), options, words=words).document()


def read_file(path: Path, options: ReadOptions = DETECT, *, words: bool = False) -> Document:
    """As `read_document`, with the notices as warnings."""
    document = read_document(*read_whole(path), options, words=words)
    warn(document.notices)
    return document


def read_segmented(path: Path, options: ReadOptions = DETECT) -> list[Segmentation]:
    """The sentences of a segmented file of any format. Blank lines are skipped."""
    return [r.segmentation for r in read_file(path, options, words=True).records if r.segmentation]
