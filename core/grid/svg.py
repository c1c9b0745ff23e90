"""The grid as a picture whose characters stay text."""

import re
from html import escape
from itertools import accumulate

from cijie.core.grid.blocks import (
    ASTERISK,
    HAN_FONTS,
    LABEL_SCALE,
    NOTE_COLOUR,
    REFERENCE_COLOUR,
    TRIANGLE,
    Block,
    BlockRow,
    Box,
    Captions,
    Edge,
    Tone,
    blocks,
    text_width,
)
from cijie.core.grid.figure import GridFigure, Mark

_WIDTH = 44  # ems
_EM, _NOTE_SIZE = 19, 12  # pixels, as are all below
_MARGIN, _NARROWEST = 16, 520
_BOX, _ROW, _LINE, _SAMPLE = 28, 32, 16, 18
_DASHED = "4 3"
_UNBROKEN = re.compile(r"[!-~]{1,40} ?|.[，。：；、]?")


def svg_grid(figure: GridFigure, captions: Captions) -> bytes:
    parts = list(blocks(figure, _WIDTH))
    picture = _Picture(max([_NARROWEST, *(_edges(block)[-1] for block in parts)]))
    picture.paragraph(captions.headline)
    for block in parts:
        picture.block(block)
    picture.rule()
    picture.legend(captions.legend)
    for note in captions.notes:
        picture.paragraph(note)
    width, height = round(picture.right + _MARGIN), round(picture.top + _MARGIN)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="{HAN_FONTS}" xml:lang="zh">',
            f"<title>{escape(captions.title)} · {escape(captions.text)}</title>",
            '<rect width="100%" height="100%" fill="#fff"/>',
            *picture.shapes,
            "</svg>\n",
        ]
    ).encode()


class _Picture:
    """Drawn from the top down."""

    def __init__(self, right: float) -> None:
        self.right = right
        self.top: float = _MARGIN
        self.shapes: list[str] = []

    def rule(self) -> None:
        self.shapes.append(_line(_MARGIN, self.top + 5, self.right, self.top + 5, "000"))
        self.top += 12

    def paragraph(self, text: str) -> None:
        lines = [""]
        for piece in _UNBROKEN.findall(text):
            if _MARGIN + text_width(lines[-1] + piece) * _NOTE_SIZE > self.right:
                lines.append("")
            lines[-1] += piece
        for line in lines:
            self.shapes.append(_note(line.strip(), _MARGIN, self.top + _NOTE_SIZE))
            self.top += _LINE

    def block(self, block: Block) -> None:
        self.rule()
        for row in block.rows:
            self._row(block, row)
        edges = _edges(block)
        for gap, votes in block.disputes.items():
            self.shapes.append(_text(TRIANGLE, edges[gap + 1], self.top + 10, 10, Tone.MARKED.ink))
            self.shapes.append(_text(str(votes), edges[gap + 1], self.top + 22, 11, NOTE_COLOUR))
        self.top += 24 * bool(block.disputes)

    def legend(self, legend: dict[Mark, str]) -> None:
        left: float = _MARGIN
        for mark, meaning in legend.items():
            width = _SAMPLE + 4 + text_width(meaning) * _NOTE_SIZE
            if left > _MARGIN and left + width > self.right:
                left, self.top = _MARGIN, self.top + _LINE + 2
            self.shapes.append(_sample(mark, left, self.top + 1))
            self.shapes.append(_note(meaning, left + _SAMPLE + 4, self.top + _NOTE_SIZE))
            left += width + 12
        self.top += _LINE + 8

    def _row(self, block: Block, row: BlockRow) -> None:
        self.top += 7 * row.apart
        edges, height = _edges(block), max(_ROW, _LINE * len(row.label) + 4)
        if row.is_reference:
            self.shapes.append(_rect(_MARGIN, self.top, edges[-1], height, REFERENCE_COLOUR))
        baseline = self.top + (height - _LINE * len(row.label)) / 2 + 12.5
        for number, line in enumerate(row.label):
            y = baseline + number * _LINE
            self.shapes.append(_text(line, _MARGIN + 4, y, _EM * LABEL_SCALE, anchor="start"))
        top = self.top + (height - _BOX) / 2
        self.shapes += (_word(block, box, top) for box in row.boxes)
        self.top += height


def _edges(block: Block) -> list[float]:
    widths = (_EM * column.width for column in block.columns)
    return list(accumulate(widths, initial=_MARGIN + _EM * block.label_width))


def _word(block: Block, box: Box, top: float) -> str:
    edges = _edges(block)
    shapes = [_frame(box, edges[box.first] + 2.5, top, edges[box.past] - 2.5, _BOX)]
    for gap, column in enumerate(block.columns[box.first : box.past], box.first):
        left, right = edges[gap : gap + 2]
        shapes.append(_text(column.text, (left + right) / 2, top + 21, _EM * column.scale))
        if column.is_spaced:
            outline = f"M{right - 4:.1f} {top + _BOX - 4}v3h8v-3"
            shapes.append(f'<path d="{outline}" fill="none" stroke="#000"/>')
    return f'<g class="{box.tone}">{"".join(shapes)}</g>'


def _frame(box: Box, left: float, top: float, right: float, height: float) -> str:
    ink, bottom = box.tone.ink, top + height
    if box.is_unsure:
        shapes = [_line(left, y, right, y, ink, _DASHED) for y in (top, bottom)]
    else:
        shapes = [_rect(left, top, right, height, box.tone.fill)]
    for x, edge in ((left, box.start), (right, box.end)):
        if edge is not Edge.OPEN:
            shapes.append(_line(x, top, x, bottom, ink, _DASHED if edge is Edge.UNSURE else ""))
    if box.is_marked:
        shapes.append(_line(left, bottom, right, bottom, ink))
    if box.is_starred:
        shapes.append(_text(ASTERISK, left + 1, top + 15, 24))
    if box.is_changed:
        shapes.append(f'<path d="M{right - 1:.1f} {top - 3}l4 4l-4 4l-4-4z" fill="#{ink}"/>')
    return "".join(shapes)


def _sample(mark: Mark, left: float, top: float) -> str:
    middle, height = left + _SAMPLE - 4, 13
    if mark is Mark.DISPUTED:
        return _text(TRIANGLE, middle - 2, top + 10, 10, Tone.MARKED.ink)
    return _frame(Box.sample(mark), left, top, left + _SAMPLE - 1, height)


def _rect(left: float, top: float, right: float, height: float, fill: str) -> str:
    size = f'width="{right - left:.1f}" height="{height}"'
    return f'<rect x="{left:.1f}" y="{top}" {size} fill="#{fill}"/>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, dashes: str = "") -> str:
    stroke = f'stroke="#{colour}" stroke-width="1.3" stroke-dasharray="{dashes or "none"}"'
    return f'<path d="M{x1:.1f} {y1}L{x2:.1f} {y2}" {stroke}/>'


def _note(text: str, x: float, y: float) -> str:
    return _text(text, x, y, _NOTE_SIZE, NOTE_COLOUR, "start")


def _text(
    text: str, x: float, y: float, size: float, colour: str = "000", anchor: str = "middle"
) -> str:
    position = f'x="{x:.1f}" y="{y}" font-size="{size:.3g}" text-anchor="{anchor}"'
    return f'<text {position} fill="#{colour}">{escape(text)}</text>'
