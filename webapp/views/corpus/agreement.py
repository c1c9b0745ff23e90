"""How far each two criteria agree on the text."""

import streamlit as st

from cijie.core.comparison.tables import agreement_table
from cijie.core.criteria import label
from cijie.webapp.charts import heat_map, show_chart
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.workbench.analyses import AnalysedText


def render(run: AnalysedText) -> None:
    table = agreement_table(run.analysis)
    closest, furthest = (table.iloc[n] for n in (table.word_f1.argmax(), table.word_f1.argmin()))
    pair = "{} – {} ({:.1%})"
    st.write(
        t(
            "Word F1 between each two rows, in per cent: the share of their words that they have "
            "in common. Closest: {closest}. Furthest apart: {furthest}.",
            closest=escape(pair.format(*map(label, closest[:2]), closest.word_f1)),
            furthest=escape(pair.format(*map(label, furthest[:2]), furthest.word_f1)),
        )
    )
    row, column, value = t("Criterion"), t("Other criterion"), t("Word F1")
    cells = table.assign(
        **{
            row: table["criterion"].map(label),
            column: table["other"].map(label),
            value: table["word_f1"] * 100,
        }
    )
    order = list(map(label, run.analysis.criteria))
    chart = heat_map(cells, row=row, column=column, value=value, rows=order, columns=order)
    show_chart(chart, table, name="agreement", description=t("Word F1 between each two criteria"))
