"""Both papers' ablations, rerun with small models that are trained for the purpose."""

import re

import pandas as pd
import streamlit as st

from cijie.core.criteria import UNC
from cijie.trainer.evaluation.findings import Figure, Findings
from cijie.webapp.charts import show_chart
from cijie.webapp.i18n import mark, t
from cijie.webapp.views.results import dictionaries
from cijie.webapp.views.results.plots import Series, dot_plot, figure_table
from cijie.webapp.views.results.wording import choose_measure, name_of, not_measured, note

_SUN_STEPS = "sun-steps"
_SUNS_CORPUS = "UD"
_CLASSIFIER = "chou-classifier"
_CHOU = {
    "chou-denoising": (
        mark("Denoising rate"),
        mark(
            "Published (Chou et al., Figure 2): F1 and OOV recall fall as the rate rises, while "
            "[UNC] is hardly affected."
        ),
    ),
    _CLASSIFIER: (
        mark("Criterion classifier"),
        mark("Published (Chou et al., Table 4), the change in the mean without the classifier:"),
    ),
    "chou-length": (
        mark("Maximum length"),
        mark(
            "Published (Chou et al., Figure 3): longer inputs score better, and little changes "
            "beyond 256 characters."
        ),
    ),
}
_SCALE = re.compile(
    r"(?:(?P<layers>\d+) layers; )?(?P<steps>\S+) steps of (?P<batch>\S+) characters on "
    r"(?P<corpora>.+); one seed; scored on up to (?P<tested>\S+) characters of each test set"
)


def render(findings: Findings) -> None:
    if not findings.experiments:
        not_measured()
        return
    note(
        t(
            "These are not the shipped models. Each point is one small training run, so a "
            "difference of a few tenths may be chance."
        )
    )
    if _SUN_STEPS in findings.experiments:
        _sun_steps(findings)
    if present := [name for name in _CHOU if name in findings.experiments]:
        st.subheader(t("Chou et al.'s choices, as means over the corpora"), anchor=False)
        st.info(
            t(
                "These runs are tiny: a cut-down BERT, briefly trained, with one seed each. They "
                "show how to run each ablation, and can neither confirm nor refute the paper. The "
                "axes do not start at zero, so small gaps look large."
            )
        )
        measure = choose_measure()
        with st.container(horizontal=True, gap="medium"):
            for name in present:
                with st.container(width=340):
                    _chou(findings, name, measure)


def _sun_steps(findings: Findings) -> None:
    st.subheader(t("Sun's four steps, on UD"), anchor=False)
    measured = findings.ablation(_SUN_STEPS, "f1", _SUNS_CORPUS)
    figures = measured + findings.published("sun", "Appendix")
    show_chart(
        dot_plot(figures, dictionaries.series_of, measure=t("F1"), group_of=_run_name),
        figure_table(figures, t("F1")),
        name=_SUN_STEPS,
        description=t("Sun's four steps, on UD"),
    )
    ours = {(figure.system, figure.condition): figure.value for figure in measured}
    rows = [
        {
            t("Step"): name_of(figure.system),
            t("Condition"): name_of(figure.condition),
            t("Measured here"): value,
            t("Published: {citation}", citation=figure.citation): figure.value,
            t("Difference"): value - figure.value,
        }
        for figure in findings.published("sun", "Table 3")
        if figure.corpus == _SUNS_CORPUS
        and (value := ours.get((figure.system, figure.condition))) is not None
    ]
    table = pd.DataFrame(rows)
    numbers = dict.fromkeys(table.columns[2:], st.column_config.NumberColumn(format="%.2f"))
    st.dataframe(table, hide_index=True, column_config=numbers, alt=t("Sun's four steps, on UD"))
    _recipe(findings, _SUN_STEPS)


def _chou(findings: Findings, name: str, measure: str) -> None:
    title, claim = map(t, _CHOU[name])
    figures = findings.ablation(name, measure)
    st.markdown(f"**{title}**")
    show_chart(
        dot_plot(
            figures,
            lambda figure: Series(name_of(figure.condition), int(figure.condition == UNC)),
            measure=name_of(measure),
            group_of=_run_name,
            height=300,
        ),
        figure_table(figures, name_of(measure)),
        name=name,
        description=title,
    )
    changes = findings.published("chou", "Table 4", f"{measure}_change_without_classifier")
    listed = (f"{f.value:+g} ({name_of(f.system)}, {name_of(f.condition)})" for f in changes)
    note(claim, "; ".join(listed) if name == _CLASSIFIER else "")
    _recipe(findings, name)


def _run_name(figure: Figure) -> str:
    return name_of(figure.system)


def _recipe(findings: Findings, name: str) -> None:
    experiment = findings.experiments[name]
    note(t("Scale: {scale}", scale=_scale(experiment["scale"])))
    st.code(experiment["command"], language=None, wrap_lines=True)


def _scale(recorded: str) -> str:
    """The result file holds this as an English sentence."""
    if not (found := _SCALE.fullmatch(recorded)):
        return recorded
    depth = t("{count} layers; ", count=found["layers"]) if found["layers"] else ""
    return depth + t(
        "{steps} steps of {batch} characters on {corpora}; one seed; scored on up to {tested} "
        "characters of each test set",
        **found.groupdict(),
    )
