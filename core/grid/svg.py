"""The grid as a picture whose characters stay text."""

import textwrap
from collections.abc import Iterator
from html import escape
from itertools import accumulate

from cijie.core.formats.provenance import Provenance
from cijie.core.grid.blocks import (
    HAN_FONTS,
    MARK,
    Block,
    Sentences,
    blocks,
    is_disputed,
    label_width,
    notes,
    pieces,
    text_width,
)

_COLUMNS = 26
_CELL, _ROW, _MARGIN = 30, 32, 16
_HAN_SIZE, _LABEL_SIZE, _NOTE_SIZE = 19, 13, 11


def svg_grid(sentences: Sentences, provenance: Provenance) -> bytes:
    shapes: list[str] = []
    top, width = _MARGIN, 480.0
    for block in (block for rows in sentences for block in blocks(rows, _COLUMNS)):
        left = _MARGIN + label_width(block) * _LABEL_SIZE
        edges = list(accumulate((_CELL * size for size in block.widths), initial=left))
        shapes += _shapes(block, edges, top)
        top += _ROW * (len(block.rows) + 1)
        width = max(width, edges[-1] + _MARGIN)
    for note in notes(provenance):
        letter = _NOTE_SIZE * text_width(f"x{note}") / len(note)
        for line in textwrap.wrap(note, int((width - 2 * _MARGIN) / letter)):
            top += _NOTE_SIZE + 4
            shapes.append(_text(line, _MARGIN, top, _NOTE_SIZE, "start"))
    height = top + _MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height}" '
            f'viewBox="0 0 {width:.0f} {height}" font-family="{HAN_FONTS}" xml:lang="zh">',
            f"<title>{escape(notes(provenance)[0])}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    ).encode()


def _shapes(block: Block, edges: list[float], top: int) -> Iterator[str]:
    for name, words in block.rows:
        yield _text(name, _MARGIN, top + 19, _LABEL_SIZE, "start")
        for word in words:
            left, right = edges[word.first] + 2, edges[word.past] - 2
            fill = "#f6ecd9" if is_disputed(block, word) else "none"
            yield (
                f'<g><rect x="{left:.1f}" y="{top}" width="{right - left:.1f}" height="{_ROW - 4}" '
                f'rx="3" fill="{fill}" stroke="#777"/>'
                + "".join(
                    _text(piece, (edges[n] + edges[n + 1]) / 2, top + 21, _HAN_SIZE)
                    for n, piece in enumerate(pieces(block, word), word.first)
                )
                + "</g>"
            )
        top += _ROW
    for gap in sorted(block.disputed):
        yield _text(MARK, edges[gap + 1], top + 9, _NOTE_SIZE)


def _text(text: str, x: float, y: float, size: int, anchor: str = "middle") -> str:
    position = f'x="{x:.1f}" y="{y}" font-size="{size}" text-anchor="{anchor}"'
    return f"<text {position}>{escape(text)}</text>"
