"""The model that learned from openly licensed text alone."""

from cijie.core.models.loading import OPEN_MODEL
from cijie.trainer.evaluation.findings import Findings
from cijie.webapp.charts import show_chart
from cijie.webapp.i18n import t
from cijie.webapp.views.results.plots import Series, dot_plot, figure_table
from cijie.webapp.views.results.wording import (
    choose_measure,
    measured_on,
    name_of,
    not_measured,
    note,
    say,
)


def render(findings: Findings) -> None:
    if OPEN_MODEL not in findings.files:
        not_measured()
        return
    say(
        t(
            "The model called open learned from five openly licensed corpora and none of the ten: "
            "Wikipedia (GSD), subtitles and speeches (HK), learners' essays (CFL), spoken "
            "Cantonese (HKCANCOR) and Classical Chinese (KYOTO)."
        )
    )
    measure = choose_measure()
    figures = findings.measured(OPEN_MODEL, "scores", measure)
    conditions = list(dict.fromkeys(figure.condition for figure in figures))
    show_chart(
        dot_plot(
            figures,
            lambda figure: Series(name_of(figure.condition), conditions.index(figure.condition)),
            measure=name_of(measure),
            height=340,
        ),
        figure_table(figures, name_of(measure)),
        name="open-model",
        description=t("{measure} for each row of the open model", measure=name_of(measure)),
    )
    note(
        measured_on(findings, OPEN_MODEL, "scores"),
        t(
            "KYOTO has no punctuation, so it is also cut with marks put between its clauses. The "
            "marks are not scored. Most of its words are one character long, so even cutting "
            "everywhere scores high."
        ),
    )
