"""A nesting as `forest` trees, in a document that XeLaTeX compiles as it stands."""

from collections.abc import Iterator, Sequence

from cijie.core.batching import batches
from cijie.core.formats.latex import escape, latex_preamble
from cijie.core.nesting.labels import naming
from cijie.core.nesting.tree import Nesting, Node
from cijie.core.text.printable import printable
from cijie.core.translation import Translator

_PREAMBLE = r"""\usepackage{forest}
\usepackage{adjustbox}
\newcommand{\rows}[1]{{\scriptsize\color{black!70}\begin{tabular}[t]{@{}c@{}}#1\end{tabular}}}
\forestset{nesting/.style={baseline, for tree={align=center, anchor=north, parent anchor=south,
  child anchor=north, inner sep=1pt, s sep=.9em, l sep=1.2em}}}
"""
_NAMES_A_LINE = 2  # under a leaf, and twice that under any other node


def forest_nesting(nesting: Nesting, notes: Sequence[str], t: Translator) -> bytes:
    lines = [latex_preamble(), _PREAMBLE, r"\begin{document}", r"\raggedright\lineskip=1.5em"]
    for tree in nesting.trees:
        lines.append(r"\begin{adjustbox}{max width=\linewidth,valign=t}\begin{forest} nesting")
        lines += [*_node(tree, nesting.rows, t), r"\end{forest}\end{adjustbox}\hspace{.4em}"]
    lines.append(r"\par\bigskip\footnotesize\lineskip=1pt")
    lines += (rf"{escape(printable(note))}\par" for note in notes)
    return "\n".join([*lines, "\\end{document}\n"]).encode()


def _node(node: Node, rows: Sequence[str], t: Translator) -> Iterator[str]:
    names = naming(node.rows, rows, t) if node.rows else [t("crossing")]
    content = rf"{escape(printable(node.text))}\\{_names(names, bool(node.divisions))}"
    if not node.divisions:
        yield f"[{{{content}}}]"
        return
    yield f"[{{{content}}}"
    for division in node.divisions:
        parts = [f"  {line}" for part in division.parts for line in _node(part, rows, t)]
        if len(node.divisions) > 1:
            opening = f"  [{{{_names(naming(division.rows, rows, t), True)}}}, edge=dashed"
            parts = [opening, *(f"  {line}" for line in parts), "  ]"]
        yield from parts
    yield "]"


def _names(names: Sequence[str], is_wide: bool) -> str:
    lines = batches(names, _NAMES_A_LINE * (1 + is_wide))
    return "\\rows{" + "\\\\".join(escape(printable(" ".join(line))) for line in lines) + "}"
