"""Dictionary files in: word lists and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path, PurePath

from cijie.core.criteria import BUILT_IN, UNC
from cijie.core.dictionary.columns import WORDS, find_layout
from cijie.core.dictionary.entry import Entry, Kind, kind_of, make_entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.lines import has_count_or_tag, parse_line
from cijie.core.dictionary.report import LineStatus, Remark
from cijie.core.errors import CijieError, warn
from cijie.core.formats.detection import format_of_name
from cijie.core.formats.headers import plain
from cijie.core.formats.limits import within_limits
from cijie.core.formats.opening import OpenFile
from cijie.core.formats.paths import read_whole
from cijie.core.formats.records import TABLE_FORMATS, Format, ReadOptions
from cijie.core.formats.tables import delimited_rows


class DictionaryFormat(StrEnum):
    LIST = "list"
    JIEBA = "jieba"
    PKUSEG = "pkuseg"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"

    @property
    def is_table(self) -> bool:
        return self in (DictionaryFormat.CSV, DictionaryFormat.TSV, DictionaryFormat.XLSX)


@dataclass(frozen=True)
class ImportOptions:
    """Whatever is None is detected."""

    kind: Kind = Kind.SUGGEST  # of the entries that state none
    known_criteria: tuple[str, ...] = (*BUILT_IN, UNC)
    format: DictionaryFormat | None = None
    encoding: str | None = None
    sheet: str | None = None
    column: str | None = None
    header_row: int | None = None


class DictionaryFile(OpenFile):
    """A file whose format is settled. Iterating gives an entry or a remark for each line.

    With `is_hint`, the encoding in the options is that of a text, and only settles a doubt.
    """

    def __init__(
        self, name: str, data: bytes, options: ImportOptions, *, is_hint: bool = False
    ) -> None:
        reading = ReadOptions(
            None, options.encoding, options.column, options.sheet, options.header_row
        )
        super().__init__(name, within_limits(name, data), reading)
        self._import = options
        if self.archive_format() is Format.XLSX:
            self.format, rows = DictionaryFormat.XLSX, self.sheet_rows()
        else:
            self._texts = list(self.lines(is_hint=is_hint))
            self.format = options.format or _detect(name, self._texts)
            if not self.format.is_table:
                return
            delimiter = "\t" if self.format is DictionaryFormat.TSV else ","
            rows = delimited_rows(name, self._texts, delimiter, "\t,;")
        self._heading, body = self.table(rows, WORDS)
        self._rows = list(body)
        self._layout = find_layout(name, self._heading, options.column)
        self.column_names = self._layout.names
        self.column = self.column_names[self._layout.roles["word"]]

    def __iter__(self) -> Iterator[tuple[int, Entry | Remark]]:
        return self._read_rows() if self.format.is_table else self._read_lines()

    def _read_rows(self) -> Iterator[tuple[int, Entry | Remark]]:
        (titles, header, _), options = self._heading, self._import
        heading = CijieError("Read as a title or a header.")
        for line, cells in [*titles, header] if header else titles:
            yield line, Remark(line, ", ".join(cells), LineStatus.SKIPPED, heading)
        for line, cells in self._rows:
            try:
                yield line, self._layout.entry(cells, options.kind, options.known_criteria)
            except CijieError as error:
                yield line, _rejection(line, ", ".join(cells), error)

    def _read_lines(self) -> Iterator[tuple[int, Entry | Remark]]:
        kind = self._import.kind
        parse = partial(parse_line, kind=kind, is_jieba=self.format is DictionaryFormat.JIEBA)
        is_literal = self._import.format in (DictionaryFormat.LIST, DictionaryFormat.PKUSEG)
        for line, text in enumerate(self._texts, start=1):
            # Files that were joined end to end have a byte order mark at each seam.
            text = text.removeprefix("\ufeff")
            if text.strip():
                try:
                    is_word = is_literal and "\t" not in text
                    yield line, make_entry(text, kind_of(text, kind)) if is_word else parse(text)
                except CijieError as error:
                    yield line, _rejection(line, text, error)


def read_dictionary_file(path: Path, options: ImportOptions) -> DictionaryFile:
    file = DictionaryFile(*read_whole(path), options)
    warn(file.notices)
    return file


def load_dictionary(
    path: Path, kind: Kind, criteria: Sequence[str], encoding: str | None = None
) -> Dictionary:
    """A file as a dictionary in memory. A bad line is an error, so that none goes unnoticed."""
    options = ImportOptions(kind, tuple(criteria), encoding=encoding)
    file = DictionaryFile(*read_whole(path), options, is_hint=True)
    warn(file.notices)
    rejected: list[Remark] = []

    def entries() -> Iterator[Entry]:
        for _, found in file:
            if isinstance(found, Entry):
                yield found
            elif found.status is LineStatus.REJECTED:
                rejected.append(found)

    dictionary = Dictionary(entries(), name=PurePath(file.name).name)
    if not rejected:
        return dictionary
    first = {"file": file.name, "line": rejected[0].line, "reason": rejected[0].reason}
    if len(rejected) == 1:
        raise CijieError("{file}, line {line}: {reason}", **first)
    raise CijieError(
        "{file}, line {line}: {reason} In all, {count} lines are bad: cijie dict check lists them.",
        count=len(rejected),
        **first,
    )


def _detect(name: str, lines: Sequence[str]) -> DictionaryFormat:
    if (named := format_of_name(name)) in TABLE_FORMATS:
        return DictionaryFormat.CSV if named is Format.CSV else DictionaryFormat.TSV
    first = [plain(cell) for line in lines[:1] for cell in line.strip().split("\t")]
    if len(first) > 1 and set(first) & set(WORDS.names) and not any(map(str.isdecimal, first)):
        return DictionaryFormat.TSV  # Excel saves it as .txt
    if any(map(has_count_or_tag, lines)):
        return DictionaryFormat.JIEBA
    return (
        DictionaryFormat.PKUSEG
        if any("\t" in line.strip() for line in lines)
        else DictionaryFormat.LIST
    )


def _rejection(line: int, text: str, error: CijieError) -> Remark:
    shown = text if len(text) <= 80 else f"{text[:80]}…"
    return Remark(line, shown, LineStatus.REJECTED, error.with_traceback(None))
