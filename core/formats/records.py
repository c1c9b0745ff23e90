"""The formats by name, what is read from a file, and the choices that steer the reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING

from cijie.core.errors import CijieWarning
from cijie.core.formats.tags import WordTags

if TYPE_CHECKING:
    from cijie.core.text.segmentation import Segmentation


class Format(StrEnum):
    TEXT = "text"
    SIGHAN = "sighan"
    SLASH_TAGS = "word/tag"
    UNDERSCORE_TAGS = "word_tag"
    BMES = "bmes"
    CONLL = "conll"
    CONLLU = "conllu"
    JSONL = "jsonl"
    CSV = "csv"
    TSV = "tsv"
    XLSX = "xlsx"
    DOCX = "docx"
    SRT = "srt"


TABLE_FORMATS = (Format.CSV, Format.TSV, Format.XLSX)
WRAPPED_FORMATS = (Format.TEXT, Format.DOCX, Format.SRT)  # whose lines can be joined
ALL_SHEETS = "all"  # unless a sheet has this name
WORDS_COLUMN = "words"  # of a table whose words are under no criterion
TAGS_COLUMN = "tags"


class Output(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    CONLLU = "conllu"
    CONLLU_HEADS = "conllu-heads"  # with the dummy tree that UD's scorer needs
    VERTICAL = "vertical"
    ANTCONC = "antconc"
    CSV = "csv"
    XLSX = "xlsx"
    SLASH_TAGS = "word/tag"
    UNDERSCORE_TAGS = "word_tag"
    BMES = "bmes"
    CONLL = "conll"

    @property
    def holds_grades(self) -> bool:
        return self in ("jsonl", "conllu", "conllu-heads", "vertical", "csv", "xlsx")

    @property
    def suffix(self) -> str:
        unlike = {"text": "txt", "conllu-heads": "conllu", "vertical": "vert", "antconc": "zip"}
        unlike |= {"word/tag": "txt", "word_tag": "txt"}
        return f".{unlike.get(self, self)}"


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as `None` is detected."""

    format: Format | None = None
    encoding: str | None = None
    column: str | None = None  # holds the text: a name, or a number counted from 1
    sheet: str | None = None
    header_row: int | None = None  # 0 where a table has no header
    criterion: str | None = None  # whose words to take from a file that holds several
    sentences: bool = False  # split each paragraph into sentences
    join_lines: bool = False  # make paragraphs of lines that were wrapped
    all_criteria: bool = False  # keep the words under each criterion, where there are several
    may_be_uncut: bool = False  # a tool's output is scored whatever it looks like
    keeps_tags: bool = False  # they take more memory than the words


@dataclass(frozen=True, slots=True)
class Record:
    """One line, row, paragraph or sentence, with where it came from."""

    text: str
    source: str = ""
    line: int = 0
    columns: Mapping[str, str] = field(default_factory=dict)
    segmentation: "Segmentation | None" = None
    rows: "Mapping[str, Segmentation] | None" = None  # in its place, under `all_criteria`
    tags: Sequence[WordTags] = ()  # of the words of `segmentation`, under `keeps_tags`

    def tags_of(self, row: "Segmentation") -> Sequence[WordTags]:
        """The tags belong to the words that came with them, and to no other row."""
        return self.tags if row is self.segmentation else ()


def record_weight(record: Record) -> int:
    """For `batches`: as `line_weight`, with its other columns."""
    return len(record.text) + 1 + sum(map(len, record.columns.values()))


@dataclass(frozen=True)
class Document:
    name: str
    format: Format
    encoding: str | None  # None for .xlsx and .docx
    records: list[Record]
    notices: Sequence[CijieWarning] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns other than the text."""
        return tuple(dict.fromkeys(name for record in self.records for name in record.columns))

    @cached_property
    def characters(self) -> int:
        return sum(len(record.text) for record in self.records)
