"""The figure set for paper: blocks that fit a page, and the words above and beneath them."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from cijie.core.criteria import label
from cijie.core.formats.provenance import Provenance
from cijie.core.grid.figure import FigureRow, FigureWord, GridFigure, Mark
from cijie.core.text.grades import Grade
from cijie.core.text.printable import printable
from cijie.core.translation import Translator

TRIANGLE, DIAMOND, ASTERISK = "▲", "◆", "*"
HAN_FONTS = "'Noto Serif CJK SC', 'Source Han Serif SC', 'Songti SC', SimSun, serif"
RULE_COLOUR, NOTE_COLOUR, REFERENCE_COLOUR = "858380", "555350", "E4E2DE"
LABEL_SCALE = 0.7  # of the size of the text

_COLUMN_PADDING = 0.56  # ems, as on the screen
_LABEL_LETTERS = 20


class Tone(StrEnum):
    PLAIN = "plain"
    MARKED = "marked"
    CHANGED = "changed"

    @property
    def ink(self) -> str:
        return {"marked": "A63A2B", "changed": "27567F"}.get(self, RULE_COLOUR)

    @property
    def fill(self) -> str:
        return {"marked": "F5E3DF", "changed": "DFE7EE"}.get(self, "F4F3F0")


class Edge(StrEnum):
    SURE = "sure"
    UNSURE = "unsure"
    OPEN = "open"  # the word goes on in another block


class Column(NamedTuple):
    text: str
    width: float  # in ems of the text
    scale: float  # below 1 where a run of letters is wider than a whole block
    is_spaced: bool


class Box(NamedTuple):
    """A word, or as much of it as lies in one block."""

    first: int  # column of the block
    past: int
    is_marked: bool
    is_changed: bool
    grade: Grade | None
    start: Edge
    end: Edge

    @classmethod
    def sample(cls, mark: Mark) -> "Box":
        """A word that has only this mark, for a legend."""
        grade = Grade(mark.value) if mark in (Mark.UNSURE, Mark.CONTRADICTED) else None
        edge = Edge.UNSURE if grade else Edge.SURE
        return cls(0, 1, mark is Mark.MARKED, mark is Mark.CHANGED, grade, edge, edge)

    @property
    def is_unsure(self) -> bool:
        """Such a word is drawn hollow."""
        return self.grade is not None and not self.grade.is_sure

    @property
    def is_starred(self) -> bool:
        return self.grade is Grade.CONTRADICTED and self.start is not Edge.OPEN

    @property
    def tone(self) -> Tone:
        return Tone.CHANGED if self.is_changed else Tone.MARKED if self.is_marked else Tone.PLAIN


class BlockRow(NamedTuple):
    label: list[str]  # its lines
    is_reference: bool
    apart: bool
    boxes: list[Box]


class Block(NamedTuple):
    """A stretch of the text under every row."""

    label_width: float
    columns: list[Column]
    rows: list[BlockRow]
    disputes: dict[int, int]  # the columns that a disputed gap follows, and how many rows cut it


class Captions(NamedTuple):
    language: str
    title: str
    text: str
    headline: str
    legend: dict[Mark, str]
    notes: list[str]


def captions_of(figure: GridFigure, made_by: Sequence[Provenance], t: Translator) -> Captions:
    caveat = t("Each row is the model's imitation of a corpus, not the standard's own ruling.")
    if figure.added:
        caveat += " " + t("Added rows are not the model's: {names}.", names=", ".join(figure.added))
    notes = [figure.warning, *(provenance.describe(t) for provenance in made_by), caveat]
    return Captions(
        t.language,
        t("Word boundaries compared"),
        printable(figure.grid.text),
        figure.headline.replace("**", ""),
        {mark: printable(meaning) for mark, meaning in figure.legend.items()},
        [printable(note) for note in notes if note],
    )


def blocks(figure: GridFigure, width: float) -> Iterator[Block]:
    """Blocks of at most this many ems, ended where all rows cut whenever that is possible."""
    labels = [_label(row) for row in figure.rows]
    label_width = max(text_width(line) for lines in labels for line in lines) * LABEL_SCALE + 1
    room = width - label_width
    columns = [_column(figure, start, end, room) for start, end in figure.grid.columns]
    wraps = {*figure.grid.wrap_points, len(columns) - 1}
    start = 0
    while start < len(columns):
        end = start + 1
        while end < len(columns) and sum(c.width for c in columns[start : end + 1]) <= room:
            end += 1
        end = max((gap + 1 for gap in range(start, end) if gap in wraps), default=end)
        gaps = range(start, end)
        yield Block(
            label_width,
            columns[start:end],
            [_row(row, lines, gaps) for row, lines in zip(figure.rows, labels, strict=True)],
            {gap - start: figure.disputes[gap] for gap in gaps if gap in figure.disputes},
        )
        start = end


def text_width(text: str) -> float:
    """About how many ems the text takes."""
    if len(text) > 1 and unicodedata.category(text[0]) == "So":
        return 1  # one emoji of several code points
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or character >= "\u2010":
        return 1
    usual = 0.75 if character.isupper() else 0.55
    return usual + 0.25 * (character in "MWmw%&@")


def _label(row: FigureRow) -> list[str]:
    names = (printable(label(name)) for name in row.criteria)
    *lines, last = textwrap.wrap(", ".join(names), _LABEL_LETTERS, break_on_hyphens=False)
    note = printable(row.note)
    if note and len(last) + len(note) < _LABEL_LETTERS:
        return [*lines, f"{last} {note}" if note.startswith("≈") else f"{last} · {note}"]
    return [*lines, last, *textwrap.wrap(note, _LABEL_LETTERS)]


def _column(figure: GridFigure, start: int, end: int, room: float) -> Column:
    whole = figure.grid.text
    text = printable(whole[start:end])
    width = max(text_width(text), 0.6) + _COLUMN_PADDING
    is_spaced = whole[end : end + 1].isspace() and bool(whole[end:].strip())
    return Column(text, min(width, room), min(room / width, 1), is_spaced)


def _row(row: FigureRow, lines: list[str], shown: range) -> BlockRow:
    def box(word: FigureWord) -> Box:
        grade = word.verdict.grade if word.verdict else None
        edge = Edge.SURE if grade is None or grade.is_sure else Edge.UNSURE
        return Box(
            max(word.first, shown.start) - shown.start,
            min(word.past, shown.stop) - shown.start,
            word.marked,
            bool(word.before),
            grade,
            edge if word.first in shown else Edge.OPEN,
            edge if word.past - 1 in shown else Edge.OPEN,
        )

    boxes = [box(word) for word in row.words if word.first < shown.stop and word.past > shown.start]
    return BlockRow(lines, bool(row.reference), row.apart, boxes)
