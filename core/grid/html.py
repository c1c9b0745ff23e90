"""The grid as one HTML file, which fetches nothing and runs nothing."""

from html import escape
from pathlib import Path

from cijie.core.grid.blocks import HAN_FONTS, TRIANGLE, Block, BlockRow, Box, Captions, blocks
from cijie.core.grid.figure import GridFigure, Mark

_WIDTH = 44  # ems
_PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root {{ --han: {fonts}; }}
{style}</style>
</head>
<body>
<h1>{title}</h1>
<h2 lang="zh">{text}</h2>
<p>{headline}</p>
<section>
{tables}
</section>
<ul>
{legend}
</ul>
{notes}
</body>
</html>
"""


def html_grid(figure: GridFigure, captions: Captions) -> bytes:
    return _PAGE.format(
        language=captions.language,
        fonts=HAN_FONTS,
        style=Path(__file__).with_name("html.css").read_text(encoding="utf-8"),
        title=escape(captions.title),
        text=escape(captions.text),
        headline=escape(captions.headline),
        tables="\n".join(map(_table, blocks(figure, _WIDTH))),
        legend="\n".join(_legend_item(*item) for item in captions.legend.items()),
        notes="\n".join(f"<p>{escape(note)}</p>" for note in captions.notes),
    ).encode()


def _table(block: Block) -> str:
    marks = "".join(
        f"<td><span>{TRIANGLE}<br>{block.disputes[gap]}</span></td>"
        if gap in block.disputes
        else "<td></td>"
        for gap in range(len(block.columns))
    )
    widths = [block.label_width, *(column.width for column in block.columns)]
    return "\n".join(
        [
            f'<table lang="zh" style="width:{sum(widths):.2f}em">',
            "".join(f'<col style="width:{width:.2f}em">' for width in widths),
            *(_row(block, row) for row in block.rows),
            f"<tfoot><tr><td></td>{marks}</tr></tfoot>",
            "</table>",
        ]
    )


def _row(block: Block, row: BlockRow) -> str:
    heading = "<br>".join(map(escape, row.label))
    cells = "".join(_cell(block, box) for box in row.boxes)
    kind = _classes(reference=row.is_reference, apart=row.apart)
    return f'<tr{kind}><th scope="row">{heading}</th>{cells}</tr>'


def _cell(block: Block, box: Box) -> str:
    spans = "".join(
        f"<span{_classes(spaced=column.is_spaced)} "
        f'style="width:{column.width / column.scale:.2f}em;font-size:{column.scale:.3g}em">'
        f"{escape(column.text)}</span>"
        for column in block.columns[box.first : box.past]
    )
    edges = f"start-{box.start}", f"end-{box.end}"
    doubts = {"unsure": box.is_unsure, "contradicted": box.is_starred}
    kind = _classes("word", *edges, marked=box.is_marked, changed=box.is_changed, **doubts)
    return f'<td colspan="{box.past - box.first}"><div{kind}>{spans}</div></td>'


def _legend_item(mark: Mark, meaning: str) -> str:
    sample = TRIANGLE * (mark is Mark.DISPUTED)
    return f'<li><span class="sample {mark}">{sample}</span>{escape(meaning)}</li>'


def _classes(*names: str, **conditions: bool) -> str:
    held = [*names, *(name for name, holds in conditions.items() if holds)]
    return f' class="{" ".join(held)}"' if held else ""
