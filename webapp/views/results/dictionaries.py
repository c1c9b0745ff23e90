"""Real lists and Sun's experiments on the shipped models: what a dictionary adds, and where."""

from collections.abc import Collection, Sequence

import altair as alt
import pandas as pd
import streamlit as st

from cijie.core.criteria import BUILT_IN
from cijie.core.scoring.bootstrap import mean_of
from cijie.trainer.evaluation import dictionaries as conditions
from cijie.trainer.evaluation.analysis import Gain, correlations, gains
from cijie.trainer.evaluation.findings import Figure, Findings
from cijie.webapp.charts import ACCENT, MUTED, show_chart
from cijie.webapp.i18n import t
from cijie.webapp.views.results.plots import Series, dot_plot, figure_table
from cijie.webapp.views.results.wording import (
    choose_model,
    measured_on,
    name_of,
    note,
    say,
    smaller_training_sets,
)

_LOOKS = {
    conditions.NO_DICTIONARY: 0,
    conditions.TRAINING_DICTIONARY: 2,
    conditions.SOURCE_DICTIONARY: 2,
    conditions.TEST_DICTIONARY: 1,
    conditions.TARGET_DICTIONARY: 1,
}
_REAL_LISTS = {
    conditions.TRAINING_DICTIONARY: 2,
    conditions.FILTERED_TRAINING_DICTIONARY: 0,
    conditions.JIEBA_DICTIONARY: 1,
    conditions.FILTERED_JIEBA_DICTIONARY: 3,
}
_SUNS_MODEL = "+ coining"
_SUNS_SOURCE = "MSRA"


def series_of(figure: Figure) -> Series:
    name = name_of(figure.condition)
    return Series(f"Sun: {name}" if figure.citation else name, _LOOKS[figure.condition])


def render(findings: Findings) -> None:
    if not (model := choose_model(findings, "dictionaries")):
        return
    st.subheader(t("In domain"), anchor=False)
    _scores(findings, model, "dictionaries", findings.published("sun", "Table 3"))
    note(
        t("Filled marks were measured here, with 95% intervals. Hollow ones are from the paper."),
        t(
            "Each dictionary's words are suggested, not forced. The test dictionary is an oracle: "
            "it is made from the answers, so it shows a ceiling and not a result to expect. Our "
            "models already have counts from the training text, which Sun's did not. A corpus "
            "with no hint of its own is cut under [UNC]."
        ),
        smaller_training_sets(findings),
        measured_on(findings, model, "dictionaries"),
    )
    _real_lists(findings, model)
    if model in findings.models_with("transfer"):
        _cross_domain(findings, model)

    st.subheader(t("Gain against OOV rate"), anchor=False)
    record = findings.files[model]
    in_domain = gains(record, "dictionaries", conditions.TEST_DICTIONARY)
    left, right = st.columns(2, gap="medium")
    with left:
        _gains(
            [gain for gain in in_domain if gain.corpus in BUILT_IN],
            findings.published("sun", "Section 6.4"),
            t("In domain, with the test dictionary (oracle)"),
            f"gain-in-domain-{model}",
        )
    with right:
        _gains(
            gains(record, "transfer", conditions.TARGET_DICTIONARY),
            findings.published("sun", "Section 6.5"),
            t("Across domains, with the target's dictionary"),
            f"gain-cross-domain-{model}",
        )


def _real_lists(findings: Findings, model: str) -> None:
    record, measure = findings.files[model], t("Change in F1")
    sample = record.parts["dictionaries"]["settings"]["sample"]
    changes = [
        Figure(model, name, corpus, 100 * gain.value, 100 * gain.low, 100 * gain.high, sample)
        for name in _REAL_LISTS
        for corpus, _, _, gain in gains(record, "dictionaries", name)
    ]
    if not changes:
        return
    st.subheader(t("Whole lexicons"), anchor=False)
    _say_mean_gains(findings, model, "dictionaries", _REAL_LISTS)
    show_chart(
        dot_plot(
            changes,
            lambda figure: Series(name_of(figure.condition), _REAL_LISTS[figure.condition]),
            measure=measure,
        ),
        figure_table(changes, measure),
        name=f"lexicons-{model}",
        description=t("Change in F1 under whole lexicons, with and without single characters"),
    )
    note(
        t(
            "Each list is suggested as it comes, and again without its one-character entries. "
            "jieba's dict.txt follows a standard of its own and joins what the corpora cut, so "
            "it lowers F1 against their gold. An import shows how much a list would change."
        ),
        measured_on(findings, model, "dictionaries"),
    )


def _cross_domain(findings: Findings, model: str) -> None:
    source = findings.files[model].parts["transfer"]["settings"]["source"]
    st.subheader(t("Across domains"), anchor=False)
    published = findings.published("sun", "Table 4") if source == _SUNS_SOURCE else []
    _scores(findings, model, "transfer", published)
    note(
        t(
            "The hint {source} stands for the source corpus, on each other corpus's test text. "
            "Both dictionaries come from training text, so neither is an oracle. Sun's model saw "
            "the source alone, but ours saw all ten corpora, so MED is the only domain that is "
            "truly unseen.",
            source=source,
        ),
        measured_on(findings, model, "transfer"),
    )


def _scores(findings: Findings, model: str, part: str, published: Sequence[Figure]) -> None:
    measured = [f for f in findings.measured(model, part) if f.condition in _LOOKS]
    corpora = {figure.corpus for figure in measured}
    beside = [f for f in published if f.system == _SUNS_MODEL and f.corpus in corpora]
    _say_mean_gains(findings, model, part, _LOOKS)
    show_chart(
        dot_plot(measured + beside, series_of, measure=t("F1")),
        figure_table([*measured, *published], t("F1")),
        name=f"{part}-{model}",
        description=t("F1 under each dictionary, measured and published"),
    )


def _say_mean_gains(findings: Findings, model: str, part: str, names: Collection[str]) -> None:
    found = {name: points for name in names if (points := gains(findings.files[model], part, name))}
    changes = (
        f"{name_of(name)} {100 * mean_of([point.gain for point in points]).value:+.2f}"
        for name, points in found.items()
    )
    say(
        t(
            "Mean change in F1 over these {count} corpora, against no dictionary: {changes}.",
            count=max(map(len, found.values()), default=0),
            changes="; ".join(changes),
        )
    )


def _gains(points: Sequence[Gain], published: Sequence[Figure], title: str, name: str) -> None:
    if not points:
        return
    titles = {
        "corpus": t("Corpus"),
        "oov": t("OOV rate, %"),
        "gain": t("Gain in F1"),
        "low": t("95% from"),
        "high": t("95% to"),
    }
    data = pd.DataFrame(
        [[point.corpus, *(100 * n for n in (point.oov_rate, *point.gain))] for point in points],
        columns=list(titles),
    ).round(2)
    base = alt.Chart(data).encode(
        alt.X("oov:Q", title=titles["oov"]).scale(domain=[0, data["oov"].max() * 1.15]),
        alt.Y("gain:Q", title=titles["gain"]),
    )
    tooltip = [alt.Tooltip(field, title=text) for field, text in titles.items()]
    layers = [
        base.transform_regression("oov", "gain").mark_line(color=MUTED, strokeDash=[4, 4]),
        base.mark_rule(color=ACCENT, opacity=0.5).encode(
            alt.Y("low:Q", title=titles["gain"]), alt.Y2("high:Q")
        ),
        base.mark_circle(size=70, opacity=1, color=ACCENT).encode(tooltip=tooltip),
        base.mark_text(align="left", dx=7, color=MUTED, fontSize=12).encode(text="corpus:N"),
    ]
    st.markdown(f"**{title}**")
    chart = alt.LayerChart(layer=layers, height=340)
    show_chart(chart, data.rename(columns=titles), name=name, description=title)
    gain, plain, helped = ("n/a" if r is None else f"{r:.2f}" for r in correlations(points))
    before, after = published
    note(
        t(
            "Over {count} corpora, the gain correlates with the OOV rate at r = {gain}. F1 itself "
            "correlates with it at {plain} without the dictionary and {helped} with it. Published "
            "({citation}): {before:.2f} and {after:.2f}.",
            count=len(points),
            gain=gain,
            plain=plain,
            helped=helped,
            citation=before.citation,
            before=before.value,
            after=after.value,
        )
    )
