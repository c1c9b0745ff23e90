"""The atlas as a table for a paper, or as data."""

import json
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from cijie.core.evidence.atlas import Atlas
from cijie.core.evidence.atlas_tables import atlas_json, atlas_notes, atlas_table, describe_cell
from cijie.core.evidence.constructions import Construction
from cijie.core.formats.latex import escape, latex_preamble
from cijie.core.formats.table_writers import write_csv, write_xlsx
from cijie.core.formats.word_documents import blank_document, document_bytes
from cijie.core.translation import ENGLISH, Translator

_POINTS, _SMALL_POINTS = 8, 7
_TABLE_WIDTH, _WIDEST_COLUMN, _PADDING = 256, 31, 1.5  # millimetres


class AtlasOutput(StrEnum):
    """Each value is the suffix of its files."""

    LATEX = "tex"
    WORD = "docx"
    CSV = "csv"
    EXCEL = "xlsx"
    JSON = "json"


class _Box(NamedTuple):
    """The lines of a cell on paper."""

    main: list[str]
    small: list[str]


def export_atlas(output: AtlasOutput, atlas: Atlas, t: Translator = ENGLISH) -> bytes:
    if output is AtlasOutput.JSON:
        return json.dumps(atlas_json(atlas), ensure_ascii=False).encode() + b"\n"
    if output in (AtlasOutput.CSV, AtlasOutput.EXCEL):
        write = write_csv if output is AtlasOutput.CSV else write_xlsx
        return write(*atlas_table(atlas, t.language))
    header = [t("Construction"), *atlas.criteria]
    rows = [list(_boxes(atlas, construction, t)) for construction in atlas.constructions]
    notes = atlas_notes(atlas, t)
    if any(construction.checked for construction in atlas.constructions):
        notes.append(
            t("Precision is that of the pattern, on a model-labelled sample of its matches.")
        )
    draw = _latex if output is AtlasOutput.LATEX else _word
    return draw(t("How each corpus cuts each construction"), header, rows, notes)


def _boxes(atlas: Atlas, construction: Construction, t: Translator) -> Iterator[_Box]:
    checked = construction.checked
    precision = (
        [t("precision {right}/{read}", right=checked[0], read=checked[1])] if checked else []
    )
    yield _Box([construction.title(t.language)], precision)
    for criterion in atlas.criteria:
        readings, *rest = describe_cell(atlas.cell(construction.name, criterion), t)
        main = [f"{reading} {share}" for reading, share in readings.items()]
        yield _Box(main or ["—"], list(filter(None, rest)))


def _widths(columns: int) -> list[float]:
    shared = (_TABLE_WIDTH - _WIDEST_COLUMN) / (columns - 1)
    return [_WIDEST_COLUMN, *[min(shared, _WIDEST_COLUMN)] * (columns - 1)]


def _latex(title: str, header: list[str], rows: list[list[_Box]], notes: list[str]) -> bytes:
    def cell(box: _Box) -> str:
        small = [rf"{{\scriptsize {escape(line)}}}" for line in box.small]
        return r"\newline ".join([*map(escape, box.main), *small])

    columns = "".join(f"L{{{width - _PADDING:.1f}mm}}" for width in _widths(len(header)))
    return "\n".join(
        [
            latex_preamble(),
            r"\usepackage{array,longtable}",
            r"\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{#1}}",
            r"\geometry{landscape}",
            r"\xeCJKsetup{CJKecglue={}} % or N们 would look like two words",
            "\n\\begin{document}",
            r"{\footnotesize\setlength{\tabcolsep}{2pt}",
            rf"\begin{{longtable}}{{{columns}}}",
            rf"\caption{{{escape(title)}}} \\ \toprule",
            " & ".join(map(escape, header)) + r" \\ \midrule \endhead",
            r"\bottomrule \endfoot",
            "\n\\addlinespace\n".join("\n  & ".join(map(cell, row)) + r" \\" for row in rows),
            r"\end{longtable}",
            *(rf"\noindent {escape(note)}\par" for note in notes),
            "}\n\\end{document}\n",
        ]
    ).encode()


def _word(title: str, header: list[str], rows: list[list[_Box]], notes: list[str]) -> bytes:
    from docx.enum.section import WD_ORIENT
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Mm, Pt

    document = blank_document(title, _POINTS)
    page = document.sections[0]
    page.orientation = WD_ORIENT.LANDSCAPE
    page.page_width, page.page_height = page.page_height, page.page_width
    document.add_paragraph().add_run(title).bold = True
    table = document.add_table(0, len(header), "Table Grid")
    for column, width in zip(table.columns, _widths(len(header)), strict=True):
        column.width = Mm(width)
    for number, boxes in enumerate([[_Box([name], []) for name in header], *rows]):
        row = table.add_row()
        row._tr.get_or_add_trPr().append(OxmlElement("w:cantSplit" if number else "w:tblHeader"))
        for cell, box in zip(row.cells, boxes, strict=True):
            paragraph = cell.paragraphs[0]
            # Or Word would part N们, so that it looks like two words.
            paragraph._p.get_or_add_pPr().append(OxmlElement("w:autoSpaceDE", {qn("w:val"): "0"}))
            paragraph.add_run("\n".join(box.main)).bold = not number
            paragraph.add_run("".join(f"\n{x}" for x in box.small)).font.size = Pt(_SMALL_POINTS)
    for note in notes:
        document.add_paragraph(note)
    return document_bytes(document)
