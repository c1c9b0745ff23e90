"""How far apart the standards are, and how well [UNC] tells their texts apart."""

import pandas as pd
import streamlit as st

from cijie.trainer.evaluation.analysis import beaten_own_hints, confusions, hint_cells
from cijie.trainer.evaluation.findings import Findings
from cijie.webapp.charts import heat_map, show_chart
from cijie.webapp.i18n import t
from cijie.webapp.views.results.wording import choose_model, measured_on, note

_NARROWEST_MAP = 520


def render(findings: Findings) -> None:
    if not (model := choose_model(findings, "hints")):
        return
    with st.container(horizontal=True, gap="medium"):
        with st.container(width=_NARROWEST_MAP):
            _hints(findings, model)
        if model in findings.models_with("scores"):
            with st.container(width=_NARROWEST_MAP):
                _classifier(findings, model)


def _hints(findings: Findings, model: str) -> None:
    record = findings.files[model]
    st.subheader(t("F1 of each hint on each corpus"), anchor=False)
    corpus, hint, f1 = t("Test corpus"), t("Hint"), t("F1")
    numbers = [f1, t("95% from"), t("95% to")]
    numbers += [t("Lead over the own hint"), t("Lead from"), t("Lead to")]
    table = pd.DataFrame(
        {corpus: cell.corpus, hint: cell.hint}
        | dict(zip(numbers, (100 * n for n in (*cell.f1, *(cell.lead or ()))), strict=False))
        for cell in hint_cells(record)
    ).round(2)
    show_chart(
        heat_map(table, row=corpus, column=hint, value=f1, axis_titles=True),
        table,
        name=f"hints-{model}",
        description=t("F1 of each hint on each corpus"),
    )
    beaten = beaten_own_hints(record)
    note(
        t("The lower a cell is than the diagonal in its row, the further apart the standards are."),
        t("Another hint beats the own one on {corpora}.", corpora=", ".join(beaten))
        if beaten
        else t("On every corpus the own hint is the best, or ties within the paired interval."),
        measured_on(findings, model, "hints"),
    )


def _classifier(findings: Findings, model: str) -> None:
    st.subheader(t("What the classifier takes each corpus for"), anchor=False)
    corpus, guess, share = t("Test corpus"), t("Guess under [UNC]"), t("% of sentences")
    table = pd.DataFrame(
        {
            corpus: pair[0],
            guess: pair[1],
            share: 100 * (tally.share or 0),
            t("Sentences"): tally.right,
        }
        for pair, tally in confusions(findings.files[model]).items()
    ).round(2)
    show_chart(
        heat_map(
            table, row=corpus, column=guess, value=share, number_format=".0f", axis_titles=True
        ),
        table,
        name=f"classifier-{model}",
        description=t("What the classifier takes each corpus for"),
    )
    note(
        t(
            "Each row is in per cent of that corpus's sentences. The classifier sees only the "
            "text, so it recognises genre and script, not a way of cutting."
        ),
        measured_on(findings, model, "scores"),
    )
