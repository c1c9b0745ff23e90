"""What all the grid's exports share: blocks that fit a page, and the note beneath them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cijie.core.criteria import label
from cijie.core.formats.provenance import Provenance
from cijie.core.grid.columns import Grid
from cijie.core.text.segmentation import Segmentation

Sentences = Sequence[Mapping[str, Segmentation]]

MARK = "▲"
CAVEAT = "Each row is the model's imitation of a corpus, not the standard's own ruling."
HAN_FONTS = "'Noto Serif CJK SC', 'Source Han Serif SC', 'Songti SC', SimSun, serif"

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Word(NamedTuple):
    first: int  # column
    past: int
    text: str
    tail: str  # an ellipsis if the word goes on in the next block


class Block(NamedTuple):
    """A stretch of a sentence under every row."""

    columns: list[str]
    widths: list[float]  # a Han character has the width 1
    rows: list[tuple[str, list[Word]]]
    disputed: set[int]  # the columns that a disputed gap follows


def blocks(rows: Mapping[str, Segmentation], limit: float) -> Iterator[Block]:
    """Blocks no wider than the limit, ended where all rows cut whenever that is possible."""
    grid = Grid(rows.values())
    columns = [printable(grid.text[start:end]) for start, end in grid.columns]
    widths = [min(max(text_width(column) * 0.7, 1), limit) for column in columns]
    words = {printable(label(name)): grid.words(row) for name, row in rows.items()}
    disputed, wraps = set(grid.disputed_gaps), {*grid.wrap_points, len(columns) - 1}

    def word(first: int, past: int, start: int, end: int) -> Word:
        a, b = max(first, start), min(past, end)
        text = printable(grid.text[grid.columns[a][0] : grid.columns[b - 1][1]])
        return Word(a - start, b - start, text, "…" * (past > end))

    start = 0
    while start < len(columns):
        end = start + 1
        while end < len(columns) and sum(widths[start : end + 1]) <= limit:
            end += 1
        end = max((gap + 1 for gap in range(start, end) if gap in wraps), default=end)
        yield Block(
            columns[start:end],
            widths[start:end],
            [
                (name, [word(a, b, start, end) for a, b in spans if a < end and b > start])
                for name, spans in words.items()
            ],
            {gap - start for gap in range(start, end) if gap in disputed},
        )
        start = end


def pieces(block: Block, word: Word) -> list[str]:
    """A word's text column by column, for formats that keep each character in its column."""
    *others, last = block.columns[word.first : word.past]
    return [*others, last + word.tail]


def is_disputed(block: Block, word: Word) -> bool:
    """Whether some row lacks this word."""
    return not block.disputed.isdisjoint(range(word.first - 1, word.past))


def notes(provenance: Provenance) -> list[str]:
    return [printable(str(provenance)), f"{MARK} marks a gap where the rows disagree. {CAVEAT}"]


def text_width(text: str) -> float:
    """About how many ems the text takes."""
    if len(text) > 1 and not text[0].isalnum():
        return 1  # one grapheme cluster
    return sum(1 if unicodedata.east_asian_width(c) in "WF" else 0.6 for c in text)


def label_width(block: Block) -> float:
    return max(text_width(f"x{name}") for name, _ in block.rows) * 1.2


def printable(text: str) -> str:
    """Neither XML nor TeX can hold control characters."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))
