"""The grid as a figure for a paper or a report."""

from collections.abc import Mapping, Sequence
from enum import StrEnum

from cijie.core.formats.provenance import Provenance
from cijie.core.grid.html import html_grid
from cijie.core.grid.latex import latex_grid
from cijie.core.grid.svg import svg_grid
from cijie.core.grid.word import word_grid
from cijie.core.text.segmentation import Segmentation


class GridOutput(StrEnum):
    """Each value is the suffix of its files."""

    LATEX = "tex"
    WORD = "docx"
    SVG = "svg"
    HTML = "html"


_WRITERS = {
    GridOutput.LATEX: latex_grid,
    GridOutput.WORD: word_grid,
    GridOutput.SVG: svg_grid,
    GridOutput.HTML: html_grid,
}


def export_grid(
    output: GridOutput, sentences: Sequence[Mapping[str, Segmentation]], provenance: Provenance
) -> bytes:
    return _WRITERS[output]([rows for rows in sentences if any(rows.values())], provenance)
