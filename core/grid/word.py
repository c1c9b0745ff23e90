"""The grid as Word tables, with the cells of each word merged."""

from collections.abc import Sequence
from functools import partial
from html import escape

from cijie.core.formats.word_documents import blank_document, document_bytes
from cijie.core.grid.blocks import (
    ASTERISK,
    DIAMOND,
    LABEL_SCALE,
    NOTE_COLOUR,
    REFERENCE_COLOUR,
    TRIANGLE,
    Block,
    BlockRow,
    Box,
    Captions,
    Column,
    Edge,
    Tone,
    blocks,
    text_width,
)
from cijie.core.grid.figure import GridFigure, Mark

_WIDTH = 43  # ems
_EM, _NOTE_SIZE, _DIAMOND_SIZE = 11, 8, 5  # points
_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_BORDERS = {Edge.SURE: "single", Edge.UNSURE: "dashSmallGap", Edge.OPEN: "nil"}
_NO_MARGINS = "".join(f'<w:{side} w:w="0" w:type="dxa"/>' for side in ("left", "right"))
_SAMPLE = Column("字", 1.56, 1, False)


def word_grid(figure: GridFigure, captions: Captions) -> bytes:
    from docx.oxml import parse_xml

    document = blank_document(captions.title, _EM)
    # Written as XML, since python-docx searches the whole table for each cell that it merges.
    gap = _paragraph("")  # or Word joins two tables into one
    parts = [_paragraph(_run(captions.headline), holds_on=True)]
    parts += (_grid_table(block) + gap for block in blocks(figure, _WIDTH))
    parts += (_legend_table(captions.legend), gap)
    parts += (_paragraph(_run(note, _NOTE_SIZE)) for note in captions.notes)
    document.element.body[:0] = list(parse_xml(f"<w:body {_NAMESPACE}>{''.join(parts)}</w:body>"))
    return document_bytes(document)


def _grid_table(block: Block) -> str:
    rows = []
    for row in block.rows:
        label = "<w:r><w:br/></w:r>".join(_run(line, _EM * LABEL_SCALE) for line in row.label)
        shading = _shading(REFERENCE_COLOUR) * row.is_reference
        heading = _cell(_paragraph(label, holds_on=True), block.label_width, look=shading)
        rows += [_thin_row(block)] * row.apart
        rows.append(_row(heading, *(_word(block.columns, row, box) for box in row.boxes)))
    marks = (
        _cell(_dispute(block.disputes.get(gap)), column.width)
        for gap, column in enumerate(block.columns)
    )
    rows.append(_row(_cell(_paragraph(""), block.label_width), *marks))
    return _table([block.label_width, *(column.width for column in block.columns)], rows)


def _legend_table(legend: dict[Mark, str]) -> str:
    width, rows = 2 * _SAMPLE.width, []
    for mark, meaning in legend.items():
        if mark is Mark.DISPUTED:
            triangle = _paragraph(_run(TRIANGLE, _NOTE_SIZE, Tone.MARKED.ink), "center")
            sample = _cell(triangle, width, span=2)
        else:
            row = BlockRow([], False, False, [])
            sample = _word([_SAMPLE] * 2, row, Box.sample(mark)._replace(past=2))
        words = _paragraph(_run(meaning, _NOTE_SIZE), left=_NOTE_SIZE, holds_on=True)
        rows.append(_row(sample, _cell(words, _WIDTH - width)))
    return _table([_SAMPLE.width, _SAMPLE.width, _WIDTH - width], rows)


def _word(columns: Sequence[Column], row: BlockRow, box: Box) -> str:
    """Spacing after each column's last character keeps the next in its own column."""
    own = columns[box.first : box.past]
    margins = [max(c.width - text_width(c.text) * c.scale, 0) * _EM / 2 for c in own]
    runs = [_run(ASTERISK, _NOTE_SIZE)] * box.is_starred
    for number, column in enumerate(own):
        size, is_last = _EM * column.scale, number == len(own) - 1
        run = partial(_run, size=size, is_bold=box.is_marked, is_dotted=box.is_unsure)
        text = column.text + " " * (column.is_spaced and not is_last)
        spacing = 0.0
        if not is_last:
            # A space takes a quarter of an em, and Word adds as much between Chinese and Latin.
            is_parted = column.is_spaced or text.isascii() != own[number + 1].text.isascii()
            spacing = margins[number] + margins[number + 1] - _EM / 4 * is_parted
        if spacing and len(text) > 1 and text[:-1].isascii():
            runs += [run(text[:-1]), run(text[-1], spacing=spacing)]
        else:
            runs.append(run(text, spacing=spacing))
    runs += [_run(DIAMOND, _DIAMOND_SIZE, box.tone.ink)] * box.is_changed
    across = 'w:val="single" w:sz="12" w:color="FFFFFF"'
    start, end = (
        f'w:val="{_BORDERS[edge]}" w:sz="8" w:color="{NOTE_COLOUR}"'
        for edge in (box.start, box.end)
    )
    borders = f"<w:top {across}/><w:left {start}/><w:bottom {across}/><w:right {end}/>"
    fill = REFERENCE_COLOUR if row.is_reference and box.tone is Tone.PLAIN else box.tone.fill
    return _cell(
        # Negative indents keep a word on one line in a font that is wider than was guessed.
        _paragraph("".join(runs), "center", left=-_EM, right=-_EM, holds_on=True),
        sum(column.width for column in own),
        span=len(own),
        look=f"<w:tcBorders>{borders}</w:tcBorders>{_shading(fill)}",
    )


def _dispute(votes: int | None) -> str:
    if votes is None:
        return _paragraph("")
    triangle = _run(TRIANGLE, _NOTE_SIZE, Tone.MARKED.ink)
    count = _run(str(votes), _NOTE_SIZE)
    return _paragraph(triangle, "right", right=-_NOTE_SIZE / 2) + _paragraph(
        count, "right", right=-_NOTE_SIZE * text_width(str(votes)) / 2
    )


def _thin_row(block: Block) -> str:
    width = block.label_width + sum(column.width for column in block.columns)
    cell = _cell(_paragraph("", holds_on=True), width, span=len(block.columns) + 1)
    return f'<w:tr><w:trPr><w:trHeight w:val="80" w:hRule="exact"/></w:trPr>{cell}</w:tr>'


def _table(widths: Sequence[float], rows: Sequence[str]) -> str:
    grid = "".join(f'<w:gridCol w:w="{_twips(width * _EM)}"/>' for width in widths)
    return (
        f'<w:tbl><w:tblPr><w:tblW w:w="{_twips(sum(widths) * _EM)}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{_NO_MARGINS}</w:tblCellMar></w:tblPr>'
        f"<w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
    )


def _row(*cells: str) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(cells)}</w:tr>"


def _cell(content: str, width: float, *, span: int = 1, look: str = "") -> str:
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{_twips(width * _EM)}" w:type="dxa"/>'
        f'<w:gridSpan w:val="{span}"/>{look}<w:vAlign w:val="center"/></w:tcPr>{content}</w:tc>'
    )


def _shading(fill: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'


def _paragraph(
    runs: str, align: str = "left", *, left: float = 0, right: float = 0, holds_on: bool = False
) -> str:
    """One that holds on stays on the page of the next."""
    return (
        f"<w:p><w:pPr>{'<w:keepNext/>' * holds_on}"
        f'<w:ind w:left="{_twips(left)}" w:right="{_twips(right)}"/>'
        f'<w:jc w:val="{align}"/></w:pPr>{runs}</w:p>'
    )


def _run(
    text: str,
    size: float = _EM,
    colour: str = "auto",
    *,
    spacing: float = 0,
    is_bold: bool = False,
    is_dotted: bool = False,
) -> str:
    # The hint gives “ ① ▲ and their like the Chinese font, and so the width of one em.
    underline = '<w:u w:val="dottedHeavy"/>' * is_dotted
    return (
        f'<w:r><w:rPr><w:rFonts w:hint="eastAsia"/>{"<w:b/>" * is_bold}<w:color w:val="{colour}"/>'
        f'<w:spacing w:val="{_twips(spacing)}"/><w:sz w:val="{max(round(2 * size), 2)}"/>'
        f'{underline}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'
    )


def _twips(points: float) -> int:
    return round(20 * points)
