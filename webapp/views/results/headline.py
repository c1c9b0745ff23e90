"""The page's opening, for a reader who has five minutes."""

import altair as alt
import pandas as pd
import streamlit as st

from cijie.trainer.evaluation.findings import Findings
from cijie.webapp.charts import ACCENT, MUTED, show_chart
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.views.results.plots import figure_table, origin
from cijie.webapp.views.results.wording import measured_on, name_of, note


def render(findings: Findings) -> None:
    figures = findings.errors_per_hundred_words()
    ours = [figure for figure in figures if figure.system in findings.models]
    if not ours:
        return
    sentence = t(
        "Asked to follow a standard, Cijie's {model} model gets about {count:.0f} words in 100 "
        "wrong.",
        model=ours[0].system,
        count=ours[0].value,
    )
    st.markdown(f"#### {escape(sentence)}", anchors=False)
    st.markdown(
        t(
            "**May it be used commercially? The open model may**, with credit, under CC BY-SA 4.0. "
            "bert and lstm are for non-commercial research only, like their corpora, and so is a "
            "criterion built on them. The code is under the MIT licence."
        )
    )

    title = t("Errors per 100 words")
    data = pd.DataFrame(
        {
            "system": f"Cijie {figure.system}" if figure in ours else name_of(figure.system),
            "errors": figure.value,
            "colour": ACCENT if figure in ours else MUTED,
            "origin": origin(figure),
        }
        for figure in figures
    )
    base = alt.Chart(data).encode(
        alt.X("errors:Q", title=title).scale(padding=0, nice=True).axis(tickCount=5),
        alt.Y("system:N", title=None, sort=None).axis(labelLimit=200, labelOverlap=False),
        tooltip=[
            alt.Tooltip("system:N", title=t("System")),
            alt.Tooltip("errors:Q", title=title, format=".2f"),
            alt.Tooltip("origin:N", title=t("Origin")),
        ],
    )
    bars = base.mark_bar(height={"band": 0.75}).encode(alt.Color("colour:N", scale=None))
    numbers = base.mark_text(align="right", dx=-6, color="white", fontSize=13, fontWeight="bold")
    chart = alt.LayerChart(
        layer=[bars, numbers.encode(alt.Text("errors:Q", format=".1f"))],
        height=32 * len(data) + 55,
    )
    show_chart(chart, figure_table(figures, title), name="errors-per-100-words", description=title)
    note(
        t(
            "An error is a word of the test set that is not found with exactly its edges; this is "
            "the mean over ten standards. jieba has one standard of its own, so some of its errors "
            "are differences of standard. Text unlike the corpora scores lower: see Other text."
        ),
        *(measured_on(findings, f.system, "scores") for f in ours if f.sample),
    )
    papers = (f"- {escape(citation)}" for citation in findings.references)
    st.caption("\n".join([t("The models implement these two papers:"), *papers]))
