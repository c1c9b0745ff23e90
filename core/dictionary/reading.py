"""Dictionary files in: word lists and tables."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

from cijie.core.criteria import BUILT_IN, UNC, unknown
from cijie.core.dictionary.columns import WORDS, find_layout
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.index import Dictionary
from cijie.core.dictionary.lines import (
    DictionaryFormat,
    detect_layout,
    parse,
    parse_rime,
    rime_columns,
)
from cijie.core.dictionary.report import LineStatus, Remark
from cijie.core.errors import CijieError, CijieWarning, warn
from cijie.core.formats.detection import format_of_name
from cijie.core.formats.headers import plain
from cijie.core.formats.limits import within_limits
from cijie.core.formats.opening import OpenFile
from cijie.core.formats.paths import read_whole
from cijie.core.formats.records import TABLE_FORMATS, Format, ReadOptions
from cijie.core.formats.tables import SAMPLE_LINES, Row, delimited_rows

_REMARKS_SAID = 5
_TITLE_LINES, _LONGEST_HEAD = 4, 1_000
_HASHTAG = re.compile(r"#[^#\s]+#")
_TABLE_COMMENT = re.compile(r"#+[\s!=-]")
_COMMA_FIELDS = re.compile(r"[^,\s]*[^\x00-\x7f],[!-~]+")
_COMMENT = CijieError("Read as a comment.")
_SETTINGS = CijieError("Read as the file's settings.")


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
        self.import_options = options
        if self.archive_format() is Format.XLSX:
            self.format, rows = DictionaryFormat.XLSX, self.one_sheet()
        else:
            # Files that were joined end to end have a byte order mark at each seam.
            self._texts = [line.removeprefix("\ufeff") for line in self.lines(is_hint=is_hint)]
            self.format = options.format or _detect(name, self._texts)
            if not self.format.is_table:
                return
            delimiter = "\t" if self.format is DictionaryFormat.TSV else ","
            rows = delimited_rows(name, self._texts, delimiter, "\t,;")
        self._comments: list[Row] = []
        self._heading, body = self.table(self._without_comments(rows), WORDS)
        self._rows = list(body)
        self._layout = find_layout(name, self._heading, options.column)
        self.column_names = self._layout.names
        self.column = self.column_names[self._layout.roles["word"]]

    def __iter__(self) -> Iterator[tuple[int, Entry | Remark]]:
        return self._read_rows() if self.format.is_table else self._read_lines()

    @property
    def named_criteria(self) -> set[str]:
        rows = self._rows if self.format.is_table else []
        return {name for _, cells in rows for name in self._layout.criteria_in(cells)}

    def _without_comments(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if _TABLE_COMMENT.match(row.cells[0]) and len(row.cells) == 1:
                self._comments.append(row)
            else:
                yield row

    def _read_rows(self) -> Iterator[tuple[int, Entry | Remark]]:
        (titles, header, *_), options = self._heading, self.import_options
        for line, cells in self._comments:
            yield line, _remark(line, cells, LineStatus.SKIPPED, _COMMENT)
        for line, cells in titles:
            yield line, _remark(line, cells, LineStatus.SKIPPED, CijieError("Read as a title."))
        if header:
            unread = ", ".join(self._layout.unread)
            reason = CijieError(
                "Read as the header. Columns left out: {names}."
                if unread
                else "Read as the header.",
                names=unread,
            )
            yield header.line, _remark(*header, LineStatus.SKIPPED, reason)
        for line, cells in self._rows:
            try:
                yield line, self._layout.entry(cells, options.kind, options.known_criteria)
            except CijieError as error:
                yield line, _remark(line, cells, LineStatus.REJECTED, error)

    def _read_lines(self) -> Iterator[tuple[int, Entry | Remark]]:
        is_rime, kind = self.format is DictionaryFormat.RIME, self.import_options.kind
        head = self._texts[: _rime_head(self._texts)] if is_rime else []
        columns = rime_columns(head)
        for line, text in enumerate(self._texts, start=1):
            if not text.strip():
                continue
            if reason := _SETTINGS if line <= len(head) else self._as_comment(text):
                yield line, _remark(line, [text], LineStatus.SKIPPED, reason)
                continue
            try:
                found = (
                    [parse_rime(text, columns, kind)] if is_rime else parse(text, self.format, kind)
                )
            except CijieError as error:
                yield line, _remark(line, [text], LineStatus.REJECTED, error)
            else:
                yield from ((line, entry) for entry in found)

    def _as_comment(self, text: str) -> CijieError | None:
        if not _is_comment(text):
            return None
        is_list = self.format in (
            DictionaryFormat.LIST,
            DictionaryFormat.JIEBA,
            DictionaryFormat.PKUSEG,
        )
        if not is_list or not text.strip()[1:2].isalnum():
            return _COMMENT
        if self.import_options.format:
            return None
        return CijieWarning(
            "Read as a comment. If it is an entry, name the format (--input-format)."
        )


def read_dictionary_file(path: Path, options: ImportOptions) -> DictionaryFile:
    file = DictionaryFile(*read_whole(path), options)
    warn(file.notices)
    return file


def load_dictionary(
    path: Path,
    kind: Kind,
    criteria: Sequence[str],
    encoding: str | None = None,
    other_criteria: Callable[[], Sequence[str]] = tuple,
) -> Dictionary:
    """A file as a dictionary in memory. An invalid entry is an error; one left out warns.

    `other_criteria` is asked only if the file names a criterion that is not among `criteria`.
    """
    options = ImportOptions(kind, tuple(criteria), encoding=encoding)
    file = DictionaryFile(*read_whole(path), options, is_hint=True)
    if unknown(file.named_criteria, criteria):
        known = (*criteria, *unknown(other_criteria(), criteria))
        file.import_options = replace(options, known_criteria=known)
    left_out: list[Remark] = []
    rejected: list[Remark] = []

    def entries() -> Iterator[Entry]:
        for _, found in file:
            if isinstance(found, Entry):
                yield found
            elif isinstance(found.reason, CijieWarning):
                left_out.append(found)
            elif found.status is LineStatus.REJECTED:
                rejected.append(found)

    dictionary = Dictionary(entries(), name=PurePath(file.name).name)
    warn([*file.notices, *_notices_of(file.name, left_out)])
    if not (len(dictionary) or left_out or rejected):
        warn([CijieWarning("{file} has no entries.", file=file.name)])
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


def _notices_of(name: str, left_out: Sequence[Remark]) -> Iterator[CijieWarning]:
    for remark in left_out[:_REMARKS_SAID]:
        yield CijieWarning(
            "{file}, line {line}: {text!r} is left out. {reason}", file=name, **remark._asdict()
        )
    if len(left_out) > _REMARKS_SAID:
        yield CijieWarning(
            "{file}: in all, {count:,} lines are left out. cijie dict check lists them.",
            file=name,
            count=len(left_out),
        )


def _detect(name: str, lines: Sequence[str]) -> DictionaryFormat:
    if (named := format_of_name(name)) in TABLE_FORMATS:
        return DictionaryFormat.CSV if named is Format.CSV else DictionaryFormat.TSV
    if name.lower().endswith(".dict.yaml") or _rime_head(lines):
        return DictionaryFormat.RIME
    texts = [line for line in lines if line.strip() and not _is_comment(line)]
    for line in texts[:_TITLE_LINES]:
        cells = [plain(cell) for cell in line.strip().split("\t")]
        if len(cells) > 1:
            if set(cells) & set(WORDS.names) and not any(map(str.isdecimal, cells)):
                return DictionaryFormat.TSV  # Excel saves it as .txt
            break
    top = texts[:SAMPLE_LINES]
    if sum(bool(_COMMA_FIELDS.fullmatch(text)) for text in top) * 2 > len(top) > 1:
        return DictionaryFormat.CSV
    return detect_layout(texts)


def _rime_head(lines: Sequence[str]) -> int:
    """How many lines the YAML above the entries takes."""
    top = [line.rstrip() for line in lines[:_LONGEST_HEAD]]
    end = top.index("...") + 1 if "..." in top else 0
    return end if any(line.startswith(("name:", "---")) for line in top[:end]) else 0


def _is_comment(text: str) -> bool:
    """#话题# is an entry, and so is whatever ends in a tab."""
    return text.lstrip().startswith("#") and not (_HASHTAG.match(text.lstrip()) or text[-1] == "\t")


def _remark(line: int, cells: Sequence[str], status: LineStatus, reason: CijieError) -> Remark:
    text = ", ".join(cells)
    shown = text if len(text) <= 80 else f"{text[:80]}…"
    return Remark(line, shown, status, reason.with_traceback(None))
