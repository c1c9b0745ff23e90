"""The grid as booktabs tables, in a document that XeLaTeX compiles as it stands."""

from pathlib import Path

import regex

from cijie.core.grid.blocks import REFERENCE_COLOUR, Block, BlockRow, Box, Captions, Tone, blocks
from cijie.core.grid.figure import GridFigure, Mark

_WIDTH = 47  # ems
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    # Braces keep these from being read as an option of the line end before them.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        '"': r"\textquotedbl{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        "-": "-{}",  # or two of them become a dash
        "≈": r"$\approx$",
    }
)
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_CHINESE = regex.compile("[\u4e00-\u9fff、。《》「」『』【】“”‘’…—！-～]")


def latex_grid(figure: GridFigure, captions: Captions) -> bytes:
    colours = {"reference": REFERENCE_COLOUR}
    for tone in Tone:
        colours |= {f"{tone}ink": tone.ink, f"{tone}fill": tone.fill}
    legend = "\\qquad\n".join(
        rf"\mbox{{{_sample(mark)}~{_escape(meaning)}}}" for mark, meaning in captions.legend.items()
    )
    notes = "\\par\n".join(map(_escape, captions.notes))
    return "\n".join(
        [
            Path(__file__).with_name("preamble.tex").read_text(encoding="utf-8"),
            *(rf"\definecolor{{{name}}}{{HTML}}{{{code}}}" for name, code in colours.items()),
            "\n\\begin{document}",
            rf"\noindent {_escape(captions.headline)}\par\medskip",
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
    columns = [_escape(column.text) for column in block.columns]
    words = " ".join("".join(columns[box.first : box.past]) for box in row.boxes)
    label = r"\\".join(map(_escape, row.label))
    opening = r"\addlinespace[.4em]" * row.apart + r"\rowcolor{reference}" * row.is_reference
    cells = [rf"{opening}\rowlabel{{{block.label_width:.2f}}}{{{label}}}"]
    for box in row.boxes:
        content = "".join(
            rf"\col{{{column.width:.2f}}}{{{columns[gap]}}}"
            + r"\near" * (gap in row.near)
            + r"\spaced" * column.is_spaced
            for gap, column in enumerate(block.columns[box.first : box.past], box.first)
        )
        cells.append(rf"\multicolumn{{{box.past - box.first}}}{{c}}{{{_word(box, content)}}}")
    return f"% {words}\n" + "\n  & ".join(cells) + r" \\"


def _word(box: Box, content: str) -> str:
    word = rf"\word{{{box.tone}}}\{box.start}\{box.end}{{{content}}}"
    word = rf"\marked{{{word}}}" if box.is_marked else word
    return rf"\changed{{{word}}}" if box.is_changed else word


def _sample(mark: Mark) -> str:
    if mark is Mark.DISPUTED:
        return r"\textcolor{markedink}{$\blacktriangle$}"
    if mark in (Mark.UNSURE, Mark.NEAR):
        return rf"\{mark}{{}}"
    return _word(Box.sample(mark), r"\col{1.6}{}")


def _escape(text: str) -> str:
    """TeX drops in silence what its font lacks, such as ① and Ⅲ, so those must look for a font."""
    clusters = (_INVISIBLE.sub("", cluster) for cluster in regex.findall(r"\X", text))
    return "".join(map(_escape_cluster, clusters))


def _escape_cluster(cluster: str) -> str:
    if cluster.isascii() or cluster == "≈":
        return cluster.translate(_ESCAPES)
    # Every Chinese font has GB 2312.
    if _CHINESE.fullmatch(cluster) and cluster.encode("gb2312", "ignore"):
        return cluster
    if not any(c.isascii() and not c.isalnum() for c in cluster):
        return rf"\glyph{{{cluster}}}"
    return "".join(map(_escape_cluster, cluster))  # a mark on a character that TeX would obey
