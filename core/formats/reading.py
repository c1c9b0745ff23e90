"""The one reading layer: a file of any format to records."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, compress, islice
from pathlib import Path
from typing import IO

from cijie.core.criteria import BUILT_IN, UNC
from cijie.core.errors import CijieError, warn
from cijie.core.formats import segmented
from cijie.core.formats.detection import detect_format
from cijie.core.formats.headers import (
    TEXTS,
    NoSuchColumnError,
    column_names,
    find_text_column,
)
from cijie.core.formats.jsonl import read_jsonl
from cijie.core.formats.limits import within_limits
from cijie.core.formats.opening import OpenFile
from cijie.core.formats.paths import read_whole
from cijie.core.formats.records import (
    TAGS_COLUMN,
    WORDS_COLUMN,
    WRAPPED_FORMATS,
    Document,
    Format,
    ReadOptions,
    Record,
)
from cijie.core.formats.sentences import split_sentences
from cijie.core.formats.subtitles import read_srt
from cijie.core.formats.tables import SAMPLE_LINES, Row, delimited_rows
from cijie.core.formats.tags import tagged_as
from cijie.core.formats.word_files import read_docx
from cijie.core.formats.wrapping import join_lines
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
        self._chooser = segmented.Chooser(options)

    @property
    def criteria(self) -> list[str]:
        """Those under which the file gives its words."""
        return [name for name in self._chooser.met if name]

    def __iter__(self) -> Iterator[Record]:
        records = self._noting_blanks(self._records())
        if self._words:
            records = self._segmented(records)
        elif self._options.join_lines and self.format in WRAPPED_FORMATS:
            records = join_lines(records)
        elif self._options.join_lines:
            self._notice("{file}: no lines are joined: it is not plain text, Word or subtitles.")
        if self._options.sentences:
            return chain.from_iterable(map(split_sentences, records))
        return records

    def filled(self) -> Iterator[Record]:
        """All the records that are not blank. There must be one."""
        first_lines: dict[int, int] = {}  # by how many rows of words a record has
        for record in filter(lambda record: record.text.strip(), self):
            first_lines.setdefault(len(record.rows or ()) or bool(record.segmentation), record.line)
            yield record
        if not first_lines:
            raise CijieError("{file} holds no text.", file=self.name)
        uncut = [line for rows, line in first_lines.items() if rows < (max(first_lines) or 1)]
        if len(uncut) == len(first_lines) and len(self.criteria) > 1:
            self._notice(
                "{file}: its words under {criteria} are left out until one of them is chosen.",
                criteria=", ".join(self.criteria),
            )
        elif 0 < len(uncut) < len(first_lines):
            self._notice(
                "{file}: words that line {line} lacks cannot be compared.",
                line=uncut[0],
            )

    def document(self) -> Document:
        records = list(self.filled())
        return Document(self.name, self.format or Format.TEXT, self.encoding, records, self.notices)

    def _records(self) -> Iterable[Record]:
        name = self.name
        self.format = self.format or self.archive_format()
        if self.format is Format.DOCX:
            return read_docx(name, self._seekable(), self._notices)
        if self.format is Format.XLSX:
            return self._sheets()

        lines = self.lines()
        if self.format is None:
            sample = list(islice(lines, SAMPLE_LINES))
            lines = chain(sample, lines)
            self.format = detect_format(name, sample, self._options, words=self._words)
        if self._words and self.format is Format.TEXT:
            self.format = Format.SIGHAN
        numbered, keeps_tags = enumerate(lines, 1), self._options.keeps_tags
        match self.format:
            case Format.CSV | Format.TSV:
                delimiter = "," if self.format is Format.CSV else "\t"
                return self._table(delimited_rows(name, lines, delimiter))
            case Format.SIGHAN:
                return segmented.read_sighan(name, numbered)
            case Format.SLASH_TAGS:
                return segmented.read_tagged(name, numbered, "/", keeps_tags)
            case Format.UNDERSCORE_TAGS:
                return segmented.read_tagged(name, numbered, "_", keeps_tags)
            case Format.BMES:
                return segmented.read_bmes(name, numbered, keeps_tags)
            case Format.CONLL | Format.CONLLU:
                return segmented.read_conll(name, numbered, self._chooser, keeps_tags)
            case Format.JSONL:
                return self._jsonl(numbered)
            case Format.SRT:
                return read_srt(name, numbered)
        return (Record(line, name, number) for number, line in numbered)

    def _jsonl(self, lines: segmented.Numbered) -> Iterator[Record]:
        key, keys = self._options.column, self.column_names
        for record in read_jsonl(self.name, lines, key, self._chooser, keys):
            self.column = keys[0] if keys else None
            yield record

    def _noting_blanks(self, records: Iterable[Record]) -> Iterator[Record]:
        """A record with no text is in no export, though its other columns may hold some."""
        first = count = 0
        for record in records:
            # Cijie's own JSONL gives even a blank line its source and number.
            others = (v for name, v in record.columns.items() if name not in ("source", "line"))
            if record.columns and not record.text.strip() and any(map(str.strip, others)):
                first, count = first or record.line, count + 1
            yield record
        if count:
            self._notice(
                "{file}: rows with nothing in the column {name!r} are left out: {count:,}, "
                "such as line {line}.",
                name=self.column,
                count=count,
                line=first,
            )

    def _sheets(self) -> Iterator[Record]:
        for title, rows in self.sheet_rows():
            if title == self.sheet:
                yield from self._table(rows)
                continue
            try:
                for record in self._table(rows):
                    yield replace(record, columns={"sheet": title, **record.columns})
            except NoSuchColumnError:
                self._notice(
                    "{file}: the sheet {sheet!r} has no column {name!r}, and is left out.",
                    sheet=title,
                    name=self._options.column,
                )

    def _table(self, rows: Iterator[Row]) -> Iterator[Record]:
        (_, header, body, _), rows = self.table(rows, TEXTS)
        if not (header or body):
            return
        width = max(len(row.cells) for row in body) if body else 0
        # Where commas are not quoted, a text spills past the header into further cells.
        spills = header is not None and self.format is not Format.XLSX
        names = column_names(header.cells if header else [], 0 if spills else width)
        self.column_names = names
        self.column = names[find_text_column(self.name, names, body, self._options.column)]
        used = {i for row in [header or body[0], *body] for i in _filled_places(row.cells)}
        kept = {
            names[index]: ""
            for index in sorted({*used, names.index(self.column)})
            if index < len(names)
        }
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
            if len(cells) > len(names):
                names = column_names(names, len(cells))
            columns = kept | {names[index]: cells[index] for index in _filled_places(cells)}
            text = columns.pop(self.column)
            yield self._row(text, line, columns)

    def _row(self, text: str, line: int, columns: dict[str, str]) -> Record:
        """A column that is named after a criterion, and spells the text, holds its words."""
        asked = self._options.criterion
        criteria = (*BUILT_IN, UNC, (asked or UNC).upper(), *[WORDS_COLUMN.upper()] * self._words)
        rows = {
            name: words.split()
            for name, words in columns.items()
            if name.upper() in criteria and _spells(words, text)
        } or self._other_rows(text, columns)
        others = {name: value for name, value in columns.items() if name not in rows or not text}
        cut = partial(segmented.aligned, self.name, line, text)
        record = self._chooser.fill(Record(text, self.name, line, others), rows, cut)
        tags = others.get(TAGS_COLUMN, "").split()
        if (
            self._options.keeps_tags
            and record.segmentation
            and len(tags) == len(record.segmentation)
        ):
            del others[TAGS_COLUMN]
            return replace(record, tags=list(map(tagged_as, tags)))
        return record

    def _other_rows(self, text: str, columns: dict[str, str]) -> dict[str, list[str]]:
        """Where words are wanted, any column that cuts the text further holds a row's."""
        return {
            name: words.split()
            for name, words in (columns if self._words else {}).items()
            if _spells(words, text)
            and (name in self._chooser.met or len(words.split()) > len(text.split()))
        }

    def _segmented(self, records: Iterable[Record]) -> Iterator[Record]:
        records = iter(records)
        ahead = list(islice(records, SAMPLE_LINES))  # these show which columns hold words
        records = map(self._with_words, chain(ahead, records))
        sample = list(islice(records, SAMPLE_LINES))
        if not self._options.may_be_uncut:
            segmented.require_words(sample)
        return chain(sample, records)

    def _with_words(self, record: Record) -> Record:
        if record.segmentation is not None or not record.text.strip():
            return record
        # A cell or a paragraph may hold words with spaces between them.
        has_rows = len(self._chooser.met) > 1 or any(
            name.upper() in (*BUILT_IN, UNC) for name in self.column_names
        )
        if self.format not in (Format.JSONL, Format.CONLL, Format.CONLLU) and not has_rows:
            for name in self._chooser.met:
                if not _spells(record.columns.get(name, ""), record.text):
                    raise CijieError(
                        "{file}, line {line}: the words under {column!r} do not spell the text. "
                        "Correct one of the two.",
                        file=self.name,
                        line=record.line,
                        column=name,
                    )
            (cut,) = segmented.read_sighan(self.name, [(record.line, record.text)])
            return replace(cut, columns=record.columns)
        raise CijieError(
            "{file}, line {line} holds no words, or those of several criteria. "
            "Choose one that it holds, or export one criterion alone.",
            file=self.name,
            line=record.line,
        )


def _filled_places(cells: list[str]) -> Iterator[int]:
    """Quick even where a stray cell lies thousands of columns to the right."""
    return compress(range(len(cells)), cells)


def read_document(
    name: str, data: bytes, options: ReadOptions = DETECT, *, words: bool = False
) -> Document:
    return Reader(name, within_limits(name, data), options, words=words).document()


def read_file(path: Path, options: ReadOptions = DETECT, *, words: bool = False) -> Document:
    """As `read_document`, with the notices as warnings."""
    name, data = read_whole(path)
    reader = Reader(name, within_limits(name, data), options, words=words)
    try:
        return reader.document()
    finally:
        warn(reader.notices)  # they may explain an error


def read_segmented(path: Path, options: ReadOptions = DETECT) -> list[Segmentation]:
    """The sentences of a segmented file of any format. Blank lines are skipped."""
    return [r.segmentation for r in read_file(path, options, words=True).records if r.segmentation]


def _spells(words: str, text: str) -> bool:
    return "".join(words.split()) == "".join(text.split())
