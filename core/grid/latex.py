"""The grid as booktabs tables, in a document that XeLaTeX compiles as it stands."""

from pathlib import Path

from cijie.core.formats.latex import escape, latex_preamble
from cijie.core.grid.blocks import REFERENCE_COLOUR, Block, BlockRow, Box, Captions, Tone, blocks
from cijie.core.grid.figure import GridFigure, Mark

_WIDTH = 47  # ems


def latex_grid(figure: GridFigure, captions: Captions) -> bytes:
    colours = {"reference": REFERENCE_COLOUR}
    for tone in Tone:
        colours |= {f"{tone}ink": tone.ink, f"{tone}fill": tone.fill}
    legend = "\\qquad\n".join(
        rf"\mbox{{{_sample(mark)}~{escape(meaning)}}}" for mark, meaning in captions.legend.items()
    )
    notes = "\\par\n".join(map(escape, captions.notes))
    return "\n".join(
        [
            latex_preamble(),
            Path(__file__).with_name("preamble.tex").read_text(encoding="utf-8"),
            *(rf"\definecolor{{{name}}}{{HTML}}{{{code}}}" for name, code in colours.items()),
            "\n\\begin{document}",
            rf"\noindent {escape(captions.headline)}\par\medskip",
            *map(_table, blocks(figure, _WIDTH)),
            r"{\footnotesize\raggedright\colorlet{ink}{plainink}",
            rf"{legend}\par\medskip",
            rf"{notes}\par}}",
            "\\end{document}\n",
        ]
    ).encode()


def _table(block: Block) -> str:
    # An empty cell of its own gives each column its width.
    marks = [
        rf"\col{{{column.width:.2f}}}{{}}"
        + (rf"\disputed{{{block.disputes[gap]}}}" if gap in block.disputes else "")
        for gap, column in enumerate(block.columns)
    ]
    return "\n".join(
        [
            f"\n\\begin{{grid}}{{{len(block.columns)}}}",
            *(_row(block, row) for row in block.rows),
            " & ".join(["", *marks]) + r" \\",
            "\\end{grid}\n",
        ]
    )


def _row(block: Block, row: BlockRow) -> str:
    columns = [escape(column.text) for column in block.columns]
    words = " ".join("".join(columns[box.first : box.past]) for box in row.boxes)
    label = r"\\".join(map(escape, row.label))
    opening = r"\addlinespace[.4em]" * row.apart + r"\rowcolor{reference}" * row.is_reference
    cells = [rf"{opening}\rowlabel{{{block.label_width:.2f}}}{{{label}}}"]
    for box in row.boxes:
        content = "".join(
            rf"\col{{{column.width:.2f}}}{{{columns[gap]}}}" + r"\spaced" * column.is_spaced
            for gap, column in enumerate(block.columns[box.first : box.past], box.first)
        )
        cells.append(rf"\multicolumn{{{box.past - box.first}}}{{c}}{{{_word(box, content)}}}")
    return f"% {words}\n" + "\n  & ".join(cells) + r" \\"


def _word(box: Box, content: str) -> str:
    word = rf"\word{{{box.tone}}}\{box.start}\{box.end}{{{content}}}"
    word = rf"\hollow{{{word}}}" if box.is_unsure else word
    word = rf"\contradicted{{{word}}}" if box.is_starred else word
    word = rf"\marked{{{word}}}" if box.is_marked else word
    return rf"\changed{{{word}}}" if box.is_changed else word


def _sample(mark: Mark) -> str:
    if mark is Mark.DISPUTED:
        return r"\textcolor{markedink}{$\blacktriangle$}"
    return _word(Box.sample(mark), r"\col{1.6}{}")
