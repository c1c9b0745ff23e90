"""A nesting as trees whose characters stay text. They take the colour of the text around them."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

from cijie.core.grid.blocks import HAN_FONTS, text_width
from cijie.core.nesting.labels import naming
from cijie.core.nesting.tree import Nesting, Node
from cijie.core.text.printable import printable
from cijie.core.translation import Translator

_EM, _NOTE_SIZE, _LINE = 19, 11, 14  # pixels, as are all below
_MARGIN, _GAP, _BRANCH, _NARROWEST_NOTE, _WIDTH = 16, 14, 30, 66, 900


class _Drawing(NamedTuple):
    """Shapes around x = 0, from y = 0 down."""

    width: float
    height: float
    shapes: str

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f} {y:.1f})">{self.shapes}</g>'


def svg_trees(nesting: Nesting, t: Translator) -> list[str]:
    """A picture for each stretch that the rows dispute, for a page to arrange."""
    drawings = (_node(tree, nesting.rows, t) for tree in nesting.disputed)
    return [
        _picture(tree.text, d.width, d.height, d.at(d.width / 2, 0))
        for tree, d in zip(nesting.disputed, drawings, strict=True)
    ]


def svg_nesting(nesting: Nesting, notes: Sequence[str], t: Translator) -> bytes:
    """The whole text on paper, in lines."""
    lines: list[list[_Drawing]] = [[]]
    for drawing in (_node(tree, nesting.rows, t) for tree in nesting.trees):
        if lines[-1] and sum(d.width for d in lines[-1]) + drawing.width > _WIDTH:
            lines.append([])
        lines[-1].append(drawing)
    width = max(_WIDTH / 2, *(sum(d.width for d in line) for line in lines))
    shapes = ['<rect width="100%" height="100%" fill="#fff"/>']
    top: float = _MARGIN
    for line in lines:
        shapes += (d.at(_MARGIN + width / 2 + x, top) for d, x in _side_by_side(line))
        top += max((d.height for d in line), default=0) + _MARGIN
    for note in notes:
        for text in _wrapped(list(_pieces(printable(note))), width, ""):
            top += _LINE
            shapes.append(_text(text, _NOTE_SIZE, top, f'x="{_MARGIN}" text-anchor="start"'))
    title = "".join(tree.text for tree in nesting.trees)
    return _picture(title, width + 2 * _MARGIN, top + _MARGIN, "\n".join(shapes)).encode()


def _node(node: Node, rows: Sequence[str], t: Translator) -> _Drawing:
    divisions = [[_node(part, rows, t) for part in division.parts] for division in node.divisions]
    names = naming(node.rows, rows, t) if node.rows else [t("crossing")]
    if len(divisions) < 2:
        return _over(node.text, names, divisions[0] if divisions else [])
    readings = [
        _over("", naming(division.rows, rows, t), parts)
        for division, parts in zip(node.divisions, divisions, strict=True)
    ]
    return _over(node.text, names, readings, dashes="4 3")


def _over(
    word: str, names: Sequence[str], children: Sequence[_Drawing], dashes: str = "none"
) -> _Drawing:
    word = printable(word)
    room = max(text_width(word) * _EM, sum(child.width for child in children) - _GAP)
    notes = _wrapped(list(map(printable, names)), max(room, _NARROWEST_NOTE), " ")
    width = max(room, *(text_width(note) * _NOTE_SIZE for note in notes)) + _GAP
    bottom = _EM + 4 if word else 0
    shapes = [_text(word, _EM, _EM)] if word else []
    for note in notes:
        bottom += _LINE
        shapes.append(_text(note, _NOTE_SIZE, bottom - 2, 'opacity=".7"'))
    for child, x in _side_by_side(children):
        stroke = f'stroke="currentColor" opacity=".55" stroke-dasharray="{dashes}"'
        shapes.append(f'<path d="M0 {bottom + 3}L{x:.1f} {bottom + _BRANCH - 2}" {stroke}/>')
        shapes.append(child.at(x, bottom + _BRANCH))
    height = max((_BRANCH + child.height for child in children), default=2)
    return _Drawing(width, bottom + height, "".join(shapes))


def _side_by_side(drawings: Sequence[_Drawing]) -> Iterator[tuple[_Drawing, float]]:
    """Each with its middle, the whole being centred."""
    left = -sum(drawing.width for drawing in drawings) / 2
    for drawing in drawings:
        yield drawing, left + drawing.width / 2
        left += drawing.width


def _pieces(sentence: str) -> Iterator[str]:
    """Between which a line may end: English words, and Chinese characters."""
    for word in sentence.split():
        yield from [word] if word.isascii() else word
        yield " "


def _wrapped(pieces: Sequence[str], width: float, between: str) -> list[str]:
    lines = list(pieces[:1])
    for piece in pieces[1:]:
        if text_width(longer := lines[-1] + between + piece) * _NOTE_SIZE <= width:
            lines[-1] = longer
        else:
            lines.append(piece)
    return lines


def _text(text: str, size: int, y: float, attributes: str = "") -> str:
    return f'<text y="{y:.0f}" font-size="{size}" {attributes}>{escape(text)}</text>'


def _picture(title: str, width: float, height: float, shapes: str) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="{HAN_FONTS}" xml:lang="zh" '
        f'fill="currentColor" text-anchor="middle"><title>{escape(printable(title))}</title>\n'
        f"{shapes}\n</svg>\n"
    )
