"""The grid as booktabs tables, in a document that XeLaTeX compiles as it stands."""

from cijie.core.formats.provenance import Provenance
from cijie.core.grid.blocks import MARK, Block, Sentences, blocks, notes

_COLUMNS = 22
_PREAMBLE = r"""% Compile with XeLaTeX. A paper needs the tables, the packages and \disputed.
\documentclass{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amssymb,booktabs,xeCJK}
\IfFontExistsTF{Noto Serif CJK SC}{\setCJKmainfont{Noto Serif CJK SC}}{}
\newcommand{\disputed}{\makebox[0pt]{\hspace{2\tabcolsep}\scriptsize$\blacktriangle$}}
\begin{document}
"""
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
        MARK: r"$\blacktriangle$",
    }
)


def latex_grid(sentences: Sentences, provenance: Provenance) -> bytes:
    tables = [_table(block) for rows in sentences for block in blocks(rows, _COLUMNS)]
    note = " ".join(notes(provenance)).translate(_ESCAPES)
    ending = f"\\noindent{{\\footnotesize {note}\\par}}\n\\end{{document}}\n"
    return "\n".join([_PREAMBLE, *tables, ending]).encode()


def _table(block: Block) -> str:
    lines = [
        r"\noindent{\setlength{\tabcolsep}{4pt}\setlength{\aboverulesep}{0pt}%",
        rf"\begin{{tabular}}{{l*{{{len(block.columns)}}}{{c}}}}",
        r"\toprule",
        _row("", [column.translate(_ESCAPES) for column in block.columns]),
        r"\midrule",
    ]
    for name, words in block.rows:
        cells = [
            rf"\multicolumn{{{past - first}}}{{c}}{{{text.translate(_ESCAPES)}{tail}}}"
            for first, past, text, tail in words
        ]
        rules = "".join(
            rf"\cmidrule(l{{3pt}}r{{3pt}}){{{w.first + 2}-{w.past + 1}}}" for w in words
        )
        lines += [_row(name.translate(_ESCAPES), cells), rules]
    mark = r"\multicolumn{1}{r}{\disputed}"
    lines.append(_row("", [mark * (n in block.disputed) for n in range(len(block.columns))]))
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}}\par\bigskip", ""])


def _row(name: str, cells: list[str]) -> str:
    return " & ".join([name, *cells]) + r" \\"
