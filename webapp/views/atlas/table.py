"""The page's tables, as HTML in which a button reports its value."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from pathlib import Path

import streamlit as st

from cijie.core.criteria import BUILT_IN
from cijie.core.evidence.atlas import OTHER
from cijie.core.evidence.atlas_tables import percent
from cijie.core.evidence.cut_text import BAR
from cijie.core.text.folding import fold
from cijie.webapp.i18n import t
from cijie.webapp.state import compare_link

_TABLE = st.components.v2.component(
    "cijie_atlas_table",
    html='<div class="frame"></div>',
    css=Path(__file__).with_suffix(".css").read_text(encoding="utf-8"),
    js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"),
)


def show_table(
    key: str, head: str, rows: Iterable[str], on_choice: Callable[[str], None] = lambda _: None
) -> None:
    """`key` is its class too. `head` and `rows` are HTML."""

    def take_choice() -> None:
        if value := st.session_state[f"table-{key}"].get("chosen"):
            on_choice(value)

    body = "".join(rows)
    html = f'<table class="{key}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    _TABLE(key=f"table-{key}", data={"html": html}, on_chosen_change=take_choice)


def headings(*titles: str, style: str = "") -> str:
    return "".join(f'<th scope="col" class="{style}">{escape(title)}</th>' for title in titles)


def chinese(string: str) -> str:
    """With its cuts standing out."""
    return f'<span lang="zh">{escape(string).replace(BAR, f"<i>{BAR}</i>")}</span>'


def compare_anchor(content: str, text: str, criterion: str) -> str:
    link = compare_link(text, reference=criterion if criterion in BUILT_IN else None)
    return f'<a href="{escape(link)}" target="_blank" title="{t("Open in the grid")}">{content}</a>'


def readings_cell(
    criterion: str, readings: Mapping[str, int], strings: Mapping[str, Mapping[str, int]]
) -> str:
    """A line for each reading, with its commonest strings."""
    total, lines = sum(readings.values()), []
    for reading, count in readings.items():
        name = t("other") if reading == OTHER else chinese(reading)
        examples = "".join(
            f"<span>{compare_anchor(chinese(string), string.replace(BAR, ''), criterion)} "
            f"<small>{times:,}</small></span>"
            for string, times in strings[reading].items()
            if fold(string) != fold(reading)
        )
        share = f"<span>{name} {count:,} <small>({percent(count / total)})</small></span>"
        lines.append(f'<div class="reading">{share}{examples}</div>')
    return f"<td>{''.join(lines)}</td>"
