"""An audit's ranked list, with the lines of the chosen finding."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd
import streamlit as st

from cijie.core.criteria import label
from cijie.core.gold.audit import Audit, Finding
from cijie.core.gold.places import Place
from cijie.core.text.segmentation import Segmentation
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape

_MOST_EXAMPLES = 200
_ROWS_SHOWN, _HEIGHT = 8, 335  # half a row more, to show that the table scrolls


def show_findings(
    audit: Audit, gold: Mapping[int, Segmentation], open_line: Callable[[int], None], key: str
) -> None:
    if not (groups := audit.groups):
        st.info(t("Nothing speaks against these cuts."))
        return
    st.caption(
        t(
            "Places in doubt: {count:,}, judged with the row {criterion}. The likeliest mistakes "
            "come first, and further down most are false alarms.",
            count=len(audit.findings),
            criterion=escape(label(audit.criterion)),
        )
    )
    ranked = [
        {
            t("Cut as"): first.cut,
            t("Other cut"): first.other_cut,
            t("Places"): len(others) + 1,
            t("Evidence"): _evidence(first, audit.criterion),
        }
        for first, *others in groups
    ]
    group = groups[number := choose_row(pd.DataFrame(ranked), t("Findings"), key)]
    first = group[0]
    st.markdown(f"**{escape(first.cut)} → {escape(first.other_cut)}**")
    _show_places(sorted(group, key=lambda one: one.line), open_line, f"{key}-{number}")
    if lines := first.other_lines:
        title = t("Lines that have {words}", words=escape(first.other_cut))
        with st.expander(title):
            rows = [(line, str(gold[line])) for line in lines[:_MOST_EXAMPLES]]
            table = pd.DataFrame(rows, columns=[t("Line"), t("Sentence")])
            st.dataframe(table, hide_index=True, alt=t("Each occurrence in its context"))


def _show_places(places: Sequence[Place], open_line: Callable[[int], None], key: str) -> None:
    rows = [(place.line, place.left, place.cut, place.right) for place in places]
    table = pd.DataFrame(rows, columns=[t("Line"), t("Before it"), t("Cut as"), t("After it")])
    line = places[choose_row(table, t("Each occurrence in its context"), f"{key}-places")].line
    if st.button(t("Open line {line} in the editor", line=line), key=f"{key}-open"):
        open_line(line)


def choose_row(table: pd.DataFrame, description: str, key: str) -> int:
    chosen = st.dataframe(
        table,
        hide_index=True,
        height="content" if len(table) <= _ROWS_SHOWN else _HEIGHT,
        column_config={t("Before it"): st.column_config.TextColumn(alignment="right")},
        key=key,
        on_select="rerun",
        selection_mode="single-row-required",
        alt=description,
    )
    return min(next(iter(chosen["selection"]["rows"]), 0), len(table) - 1)


def _evidence(finding: Finding, criterion: str) -> str:
    parts = []
    if count := len(finding.other_lines):
        parts.append(
            tn("The other cut in {count:,} line", "The other cut in {count:,} lines", count)
        )
    if corpus := finding.corpus:
        counts = {"criterion": label(criterion), "whole": corpus.whole, "cut": corpus.cut}
        parts.append(t("{criterion}: whole {whole:,}, cut {cut:,}", **counts))
    return " · ".join(parts) or t("The model and like contexts")
