"""The grid as one HTML file, which fetches nothing and runs nothing."""

from collections.abc import Mapping
from html import escape
from pathlib import Path

from cijie.core.criteria import label
from cijie.core.formats.provenance import Provenance
from cijie.core.grid.blocks import (
    HAN_FONTS,
    MARK,
    Block,
    Sentences,
    Word,
    blocks,
    is_disputed,
    notes,
    pieces,
    printable,
)
from cijie.core.grid.columns import identical_readings
from cijie.core.text.segmentation import Segmentation

_COLUMNS = 24
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Word boundaries compared</title>
<style>
:root {{ --han: {fonts}; }}
{style}</style>
</head>
<body>
<h1>Word boundaries compared</h1>
{notes}
{sections}
</body>
</html>
"""


def html_grid(sentences: Sentences, provenance: Provenance) -> bytes:
    return _PAGE.format(
        fonts=HAN_FONTS,
        style=Path(__file__).with_name("html.css").read_text(encoding="utf-8"),
        notes="\n".join(f"<p>{escape(note)}</p>" for note in notes(provenance)),
        sections="\n".join(map(_section, sentences)),
    ).encode()


def _section(rows: Mapping[str, Segmentation]) -> str:
    text = next(iter(rows.values())).text
    groups = [" = ".join(map(label, names)) for names in identical_readings(rows)]
    summary = f"{len(groups)} readings: {'; '.join(groups)}." if groups[1:] else "One reading."
    return "\n".join(
        [
            f'<section>\n<h2 lang="zh">{escape(printable(text))}</h2>',
            f"<p>{escape(summary)}</p>",
            *map(_table, blocks(rows, _COLUMNS)),
            "</section>",
        ]
    )


def _table(block: Block) -> str:
    lines = [
        f'<tr><th scope="row">{escape(name)}</th>{"".join(_cell(block, w) for w in words)}</tr>'
        for name, words in block.rows
    ]
    marks = "".join(
        f'<td style="--width:{width:.2f}"><span>{MARK * (gap in block.disputed)}</span></td>'
        for gap, width in enumerate(block.widths)
    )
    footer = f"<tfoot><tr><td></td>{marks}</tr></tfoot>"
    return "\n".join(['<table lang="zh">', *lines, footer, "</table>"])


def _cell(block: Block, word: Word) -> str:
    spans = "".join(
        f'<span style="--width:{block.widths[n]:.2f}">{escape(piece)}</span>'
        for n, piece in enumerate(pieces(block, word), word.first)
    )
    kind = ' class="disputed"' * is_disputed(block, word)
    return f'<td colspan="{word.past - word.first}"{kind}>{spans}</td>'
