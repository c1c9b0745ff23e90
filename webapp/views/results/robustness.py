"""Whether the scores carry over: to an unseen domain, the other script and long lines."""

import pandas as pd
import streamlit as st

from cijie.trainer.evaluation.accuracy import LONG_LINE_CHARACTERS
from cijie.trainer.evaluation.analysis import long_line_difference, tallies
from cijie.trainer.evaluation.findings import Findings
from cijie.trainer.evaluation.result_file import ResultFile
from cijie.webapp.charts import show_chart
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.i18n import mark, t
from cijie.webapp.views.results.plots import Series, dot_plot, figure_table
from cijie.webapp.views.results.wording import (
    choose_measure,
    measured_on,
    name_of,
    not_measured,
    note,
)

_TALLIES = {
    "scripts": mark("Sentences cut alike in traditional and simplified script"),
    "uptake": mark("Missed new words that a suggestion repairs (dev)"),
    "restraint": mark("Right sentences that stay right under a misleading suggestion (dev)"),
    "restraint_on_pairs": mark("The same, when the suggestion is exactly two gold words (dev)"),
}


def render(findings: Findings) -> None:
    if models := findings.models_with("domains"):
        _unseen_domain(findings, models)
    else:
        not_measured()
    checks = {model: _checks(findings.files[model]) for model in findings.models}
    table = pd.DataFrame(checks).rename_axis(t("Check")).reset_index()
    if len(table):
        st.subheader(t("Scripts, long lines and suggestions"), anchor=False)
        st.dataframe(
            table, hide_index=True, placeholder="", alt=t("Scripts, long lines and suggestions")
        )
        table_downloads(table, stem="checks", key="results-checks")
        note(
            t(
                "A misleading suggestion is a real word that lies across two gold words, as 的确 "
                "does in 的 | 确实. One that is exactly two gold words, as 一个 is for 一 | 个, "
                "asks the model to join them, so it is counted apart and is resisted less often."
            ),
            t("Methods gives the size of each sample."),
        )


def _unseen_domain(findings: Findings, models: list[str]) -> None:
    st.subheader(t("A domain that the models never saw"), anchor=False)
    measure = choose_measure()
    figures = [f for model in models for f in findings.measured(model, "domains", measure)]
    show_chart(
        dot_plot(
            figures,
            lambda figure: Series(f"{figure.system}, {figure.corpus}", models.index(figure.system)),
            measure=name_of(measure),
            group_of=lambda figure: name_of(figure.condition),
            height=340,
        ),
        figure_table(figures, name_of(measure)),
        name="unseen-domain",
        description=t("A domain that the models never saw"),
    )
    note(
        t(
            "MED is text from a medical forum, shown here under every row. It follows a standard "
            "of its own, so these scores fall for the new standard as well as for the new words."
        ),
        *(measured_on(findings, model, "domains") for model in models),
    )


def _checks(record: ResultFile) -> dict[str, str]:
    checks = {
        t(_TALLIES[key]): f"{tally.share:.2%} ({tally.right:,} / {tally.of:,})"
        for key, tally in tallies(record).items()
        if tally.of
    }
    if change := long_line_difference(record):
        title = t("Change in F1 in lines of {size:,} characters", size=LONG_LINE_CHARACTERS)
        checks[title] = "{:+.2f} ({:+.2f} … {:+.2f})".format(*(100 * n for n in change))
    return checks
