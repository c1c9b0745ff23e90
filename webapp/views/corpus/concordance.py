"""Concordance lines, each with a link to the grid."""

from collections.abc import Hashable, Sequence
from html import escape
from math import ceil
from pathlib import Path

import streamlit as st

from cijie.core.arrays import Ints
from cijie.core.comparison.concordance import Line, concordance
from cijie.core.comparison.tables import concordance_table
from cijie.core.criteria import label
from cijie.webapp.i18n import t
from cijie.webapp.state import compare_link
from cijie.webapp.views.corpus.listing import downloads, spaced
from cijie.workbench.analyses import AnalysedText

_LINES_A_PAGE = 8
_MOST_NAMED = 4
_STYLE = Path(__file__).with_suffix(".css")


def render(run: AnalysedText, spans: Ints, criteria: Sequence[str], *, content: Hashable) -> None:
    st.html(_STYLE)
    table = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        page, pages = 1, ceil(len(spans) / _LINES_A_PAGE)
        if pages > 1:
            page = st.pagination(pages, key=f"corpus_page_{hash(content)}")
        st.space("stretch")
        downloads(
            lambda: concordance_table(concordance(run.analysis, spans, criteria)), "concordance"
        )
    shown = spans[(page - 1) * _LINES_A_PAGE : page * _LINES_A_PAGE]
    # The grid has only the model's rows, and shows them all unless a few were asked for.
    has_added = any(name in run.corpus.added for name in criteria)
    rows = [] if len(criteria) > _MOST_NAMED or has_added else criteria
    body = "".join(
        _row(line, compare_link(line.passage, rows, model=run.provenance.model))
        for line in concordance(run.analysis, shown, criteria)
    )
    table.html(
        f'<div class="cijie-concordance"><table><thead><tr><th>{t("File and line")}</th>'
        f'<th colspan="3" style="text-align: center">{t("In context")}</th>'
        f"<th>{t('Cut here as')}</th><td></td></tr></thead><tbody>{body}</tbody></table></div>"
    )


def _row(line: Line, link: str) -> str:
    place = escape(f"{line.source}:{line.number}")
    context = {"left": line.left, "match": line.match, "right": line.right}
    cells = "".join(
        f'<td class="{k}" lang="zh"><bdi>{escape(v)}</bdi></td>' for k, v in context.items()
    )
    readings = " ".join(
        f'<span class="reading">{escape(spaced(reading))} '
        f"<small>{escape(_names(names))}</small></span>"
        for reading, names in line.readings.items()
    )
    return (
        f'<tr><td class="place" title="{place}"><bdi>{place}</bdi></td>{cells}'
        f'<td class="readings">{readings}</td>'
        f'<td class="link"><a href="{escape(link)}" target="_blank">{t("Open in the grid")}</a>'
        "</td></tr>"
    )


def _names(criteria: Sequence[str]) -> str:
    if len(criteria) > _MOST_NAMED:
        return t("{count} rows", count=len(criteria))
    return " ".join(map(label, criteria))
