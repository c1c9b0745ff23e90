"""Dictionary files in: word lists and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path, PurePath

from cijie.core.criteria import BUILT_IN, UNC
from cijie.core.dictionary.columns import find_layout, is_header
from cijie.core.dictionary.entry import Entry, Kind, kind_of, make_entry
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.lines import has_count_or_tag, parse_line
from cijie.core.dictionary.report import LineStatus, Remark
from cijie.core.errors import CijieError
from cijie.core.formats.decoding import decode, split_lines
from cijie.core.formats.limits import check_lines, check_size
from cijie.core.formats.paths import read_whole
from cijie.core.formats.tables import is_table, read_table

_WORKBOOK_SIGNATURE = b"PK\x03\x04"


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


class DictionaryFile:
    """A file whose format is settled. Iterating gives an entry or a remark for each line."""

    def __init__(self, name: str, data: bytes, options: ImportOptions) -> None:
        check_size(name, len(data))
        self.name = name
        self.sheets: Sequence[str] = ()
        self.sheet: str | None = None
        self.columns: Sequence[str] = ()
        self.column: str | None = None
        self._options = options
        asked = options.format
        if data.startswith(_WORKBOOK_SIGNATURE) or (asked.is_table if asked else is_table(name)):
            self._open_table(data)
            return
        text, self.encoding = decode(data, name, options.encoding)
        check_lines(name, text.count("\n"))
        self._lines = split_lines(text)
        first_cells = self._lines[0].strip().split("\t") if self._lines else []
        if not asked and len(first_cells) > 1 and is_header(first_cells):  # Excel's TSV is a .txt
            self._open_table(data)
        else:
            self.format = asked or _detect(self._lines)

    def __iter__(self) -> Iterator[tuple[int, Entry | Remark]]:
        return self._read_rows() if self.format.is_table else self._read_lines()

    def choose_column(self, column: str | None) -> None:
        """Take a table's words from the column with this header or number."""
        self._layout = find_layout(self.name, self._rows, column)
        self.columns = self._layout.names
        self.column = self.columns[self._layout.roles["word"]]

    def _open_table(self, data: bytes) -> None:
        options = self._options
        table = read_table(
            self.name, data, encoding=options.encoding, sheet=options.sheet, delimiters="\t,;"
        )
        self._rows = table.rows
        self.choose_column(options.column)
        self.encoding, self.sheets, self.sheet = table.encoding or "", table.sheets, table.sheet
        by_name = (
            DictionaryFormat.CSV
            if PurePath(self.name).suffix.lower() == ".csv"
            else DictionaryFormat.TSV
        )
        self.format = DictionaryFormat.XLSX if table.sheets else options.format or by_name

    def _read_rows(self) -> Iterator[tuple[int, Entry | Remark]]:
        layout, options = self._layout, self._options
        heading = CijieError("Read as a title or a header.")
        for line, cells in self._rows[: layout.first_row]:
            yield line, Remark(line, ", ".join(cells), LineStatus.SKIPPED, heading)
        for line, cells in self._rows[layout.first_row :]:
            try:
                yield line, layout.entry(cells, options.kind, options.known_criteria)
            except CijieError as error:
                yield line, _rejection(line, ", ".join(cells), error)

    def _read_lines(self) -> Iterator[tuple[int, Entry | Remark]]:
        kind = self._options.kind
        parse = partial(parse_line, kind=kind, is_jieba=self.format is DictionaryFormat.JIEBA)
        is_literal = self._options.format in (DictionaryFormat.LIST, DictionaryFormat.PKUSEG)
        for line, text in enumerate(self._lines, start=1):
            # Files that were joined end to end have a byte order mark at each seam.
            text = text.removeprefix("\ufeff")
            if text.strip():
                try:
                    is_word = is_literal and "\t" not in text
                    yield line, make_entry(text, kind_of(text, kind)) if is_word else parse(text)
                except CijieError as error:
                    yield line, _rejection(line, text, error)


def read_dictionary_file(path: Path, options: ImportOptions) -> DictionaryFile:
    return DictionaryFile(*read_whole(path), options)


def load_dictionary(
    path: Path, kind: Kind, criteria: Sequence[str], encoding: str | None = None
) -> Dictionary:
    """A file as a dictionary in memory. A bad line is an error, so that none goes unnoticed."""
    file = read_dictionary_file(path, ImportOptions(kind, tuple(criteria), encoding=encoding))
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


def _detect(lines: Sequence[str]) -> DictionaryFormat:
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
