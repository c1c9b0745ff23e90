"""The grid as a figure for a paper or a report."""

from collections.abc import Sequence
from enum import StrEnum

from cijie.core.formats.provenance import Provenance
from cijie.core.grid.blocks import captions_of
from cijie.core.grid.figure import GridFigure
from cijie.core.grid.html import html_grid
from cijie.core.grid.latex import latex_grid
from cijie.core.grid.svg import svg_grid
from cijie.core.grid.word import word_grid
from cijie.core.translation import ENGLISH, Translator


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
    output: GridOutput, figure: GridFigure, made_by: Sequence[Provenance], t: Translator = ENGLISH
) -> bytes:
    return _WRITERS[output](figure, captions_of(figure, made_by, t))
