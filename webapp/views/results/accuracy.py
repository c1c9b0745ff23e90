"""F1 and OOV recall for each criterion, beside Chou et al.'s figures and two baselines."""

import pandas as pd
import streamlit as st

from cijie.core.criteria import BUILT_IN, UNC
from cijie.trainer.evaluation.baselines import JIEBA, MAXIMUM_MATCHING
from cijie.trainer.evaluation.findings import MEAN, Figure, Findings, TrainingSize
from cijie.webapp.charts import show_chart
from cijie.webapp.i18n import t
from cijie.webapp.views.results.plots import Series, dot_plot, figure_table
from cijie.webapp.views.results.wording import (
    choose_measure,
    choose_row,
    measured_on,
    name_of,
    note,
    smaller_training_sets,
)

_TABLES = {"f1": "Table 2", "oov_recall": "Table 3"}
_LOOKS = {
    "bert": 0,
    "lstm": 1,
    JIEBA: 2,
    MAXIMUM_MATCHING: 4,
    "10% denoising": 3,
    "no denoising": 5,
}


def render(findings: Findings) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        measure, row = choose_measure(), choose_row()
        with_baselines = st.toggle(t("Show the baselines"), True, key="results-baselines")
    figures = findings.accuracy(measure) + findings.published("chou", _TABLES[measure])
    shown = [f for f in figures if f.condition == row or (with_baselines and not f.condition)]
    # The models stand next to the paper, and the baselines apart.
    shown.sort(key=lambda figure: not figure.condition)
    smaller = findings.smaller_training_sets()

    def group_of(figure: Figure) -> str:
        size = smaller.get(figure.corpus)
        return f"{figure.corpus}\n({size.share:.0%})" if size else name_of(figure.corpus)

    title = name_of(measure)
    show_chart(
        dot_plot(shown, _series_of, measure=title, group_of=group_of, height=520),
        _with_training_sizes(figures, title, findings.training_sizes()),
        name=f"{measure}-by-criterion".replace("_", "-"),
        description=t("{measure} for each criterion, measured and published", measure=title),
    )
    note(
        t("Filled marks were measured here, with 95% intervals. Hollow ones are from the paper."),
        smaller_training_sets(findings),
        t("The percentage under a name is our share. The test sets are the same."),
        *(measured_on(findings, model, "scores") for model in findings.models_with("scores")),
        t("The paper gives the best of five runs, and its OOV word lists are not published."),
        t(
            "Under [UNC] the model is not told which standard to follow. Unlike the paper's model, "
            "ours then let the rows of the corpora that the text resembles vote."
        )
        if row == UNC
        else "",
    )
    _overview(figures, title)


def _series_of(figure: Figure) -> Series:
    name = name_of(figure.system)
    return Series(f"Chou et al., {name}" if figure.citation else name, _LOOKS[figure.system])


def _with_training_sizes(
    figures: list[Figure], title: str, sizes: dict[str, TrainingSize]
) -> pd.DataFrame:
    def characters(figure: Figure) -> int | None:
        if figure.corpus not in sizes or not figure.condition:
            return None
        return sizes[figure.corpus].papers if figure.citation else sizes[figure.corpus].ours

    table = figure_table(figures, title)
    table[t("Training characters")] = pd.array(list(map(characters, figures)), dtype="Int64")
    return table


def _overview(figures: list[Figure], title: str) -> None:
    """All systems at once, laid out as in the paper."""
    rows: dict[tuple[str, str], dict[str, object]] = {}
    for figure in figures:
        name = _series_of(figure).name
        name = t("{name} (published)", name=name) if figure.citation else name
        head: dict[str, object] = {title: name, t("Condition"): name_of(figure.condition)}
        rows.setdefault((figure.system, figure.condition), head)[figure.corpus] = figure.value
    numbers = {
        corpus: st.column_config.NumberColumn(name_of(corpus), format="%.2f")
        for corpus in (*BUILT_IN, MEAN)
    }
    st.dataframe(
        pd.DataFrame(rows.values()),
        hide_index=True,
        column_config=numbers,
        alt=t("{measure} for each criterion, measured and published", measure=title),
    )
