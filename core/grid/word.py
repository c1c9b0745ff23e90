"""The grid as Word tables, with the cells of each word merged."""

import io
from typing import Any

from cijie.core.formats.provenance import Provenance
from cijie.core.grid.blocks import MARK, Block, Sentences, blocks, label_width, notes

_COLUMNS = 21
_CELL, _HAN_SIZE, _SMALL_SIZE = 18, 11, 8  # points
_NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_SIDES = ("top", "left", "bottom", "right")
_BOX = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="666666"/>' for side in _SIDES)
_NO_MARGINS = "".join(f'<w:{side} w:w="0" w:type="dxa"/>' for side in _SIDES)


def word_grid(sentences: Sentences, provenance: Provenance) -> bytes:
    import docx
    from docx.oxml import parse_xml
    from docx.oxml.ns import qn
    from docx.shared import Pt

    document = docx.Document()
    document.core_properties.author = "Cijie"
    document.core_properties.comments = ""
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Times New Roman", Pt(_HAN_SIZE)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), "SimSun")
    style.element.rPr.append(parse_xml(f'<w:lang {_NAMESPACE} w:eastAsia="zh-CN"/>'))
    style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(1)
    style.paragraph_format.line_spacing = 1
    for rows in sentences:
        for block in blocks(rows, _COLUMNS):
            _add_table(document, block)
            document.add_paragraph()  # or Word joins two tables into one
    for note in notes(provenance):
        document.add_paragraph().add_run(note).font.size = Pt(_SMALL_SIZE)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _add_table(document: Any, block: Block) -> None:
    from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import parse_xml
    from docx.shared import Pt

    widths = [label_width(block) * _SMALL_SIZE + 6, *(_CELL * width for width in block.widths)]
    table = document.add_table(0, len(widths))
    table.autofit = False
    margins = parse_xml(f"<w:tblCellMar {_NAMESPACE}>{_NO_MARGINS}</w:tblCellMar>")
    table._tbl.tblPr.insert_element_before(margins, "w:tblLook")
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width)

    for name, words in block.rows:
        heading, *cells = table.add_row().cells
        heading.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
        heading.paragraphs[0].add_run(name).font.size = Pt(_SMALL_SIZE)
        heading.paragraphs[0].paragraph_format.keep_with_next = True
        for first, past, text, tail in words:
            # `merge` searches the whole table each time, which is slow for a long text.
            cell = cells[first]
            for swallowed in cells[first + 1 : past]:
                swallowed._tc.getparent().remove(swallowed._tc)
            cell._tc.grid_span = past - first
            cell.width = Pt(sum(widths[first + 1 : past + 1]))
            cell._tc.tcPr.append(parse_xml(f"<w:tcBorders {_NAMESPACE}>{_BOX}</w:tcBorders>"))
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            paragraph = cell.paragraphs[0]
            paragraph.add_run(text + tail)
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            if (
                len(text) == past - first > 1 and not text.isascii()
            ):  # each character over its own column
                paragraph.alignment = WD_ALIGN_PARAGRAPH.DISTRIBUTE
                inset = Pt((_CELL - _HAN_SIZE) / 2)
                paragraph.paragraph_format.left_indent = inset
                paragraph.paragraph_format.right_indent = inset

    _, *cells = table.add_row().cells
    for gap in block.disputed:
        paragraph = cells[gap].paragraphs[0]
        paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
        paragraph.paragraph_format.right_indent = Pt(-_SMALL_SIZE / 2)
        paragraph.add_run(MARK).font.size = Pt(_SMALL_SIZE)
