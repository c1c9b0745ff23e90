"""Whether the probabilities that the model gives come true as often as they say."""

import altair as alt
import pandas as pd
import streamlit as st

from cijie.trainer.evaluation.analysis import Bin, calibration_error, reliability
from cijie.trainer.evaluation.findings import Findings
from cijie.webapp.charts import MUTED, layered, series_channels, show_chart
from cijie.webapp.i18n import mark, t
from cijie.webapp.views.results.wording import choose_model, choose_row, measured_on, note, say

_STAGES = {"served": mark("As the model serves it"), "raw": mark("Before calibration")}
_ASKED_ABOUT = 0.9


def render(findings: Findings) -> None:
    with st.container(horizontal=True, gap="medium"):
        model, row = choose_model(findings, "scores"), choose_row()
    if not model:
        return
    stages = {
        t(title): bins
        for stage, title in _STAGES.items()
        if (bins := reliability(findings.files[model], row, stage))
    }
    for found in stages.get(t(_STAGES["served"]), ()):
        if found.low <= _ASKED_ABOUT < found.high:
            say(
                t(
                    "Of the {count:,} gaps that {model} gives between {low} and {high} "
                    "({mean:.2f} on average), {share:.1%} are boundaries in the gold.",
                    count=found.cuts.of,
                    model=model,
                    low=found.low,
                    high=found.high,
                    mean=found.mean_probability,
                    share=found.cuts.share,
                )
            )
    with st.container(width=680):
        _chart(stages, f"calibration-{model}-{row}")
    errors = "; ".join(f"{name} {calibration_error(bins):.4f}" for name, bins in stages.items())
    note(
        t(
            "On the diagonal, a probability means what it says. Only the gaps that the model "
            "decides are counted, pooled over the corpora. The calibration was fitted on the dev "
            "sets, and changes no cut."
        ),
        t("Expected calibration error: {errors}.", errors=errors),
        measured_on(findings, model, "scores"),
    )


def _chart(stages: dict[str, list[Bin]], name: str) -> None:
    titles = {
        "series": t("Series"),
        "bin": t("Probabilities"),
        "gaps": t("Gaps"),
        "mean": t("Probability of a boundary"),
        "share": t("Share that are boundaries"),
        "low": t("95% from"),
        "high": t("95% to"),
    }
    rows = [
        [stage, f"{low} – {high}", cuts.of, mean, cuts.share, *cuts.interval]
        for stage, bins in stages.items()
        for low, high, mean, cuts in bins
    ]
    data = pd.DataFrame(rows, columns=list(titles)).round(4)
    fill, stroke, shape = series_channels({stage: (n, False) for n, stage in enumerate(stages)})
    unit = alt.Scale(domain=[0, 1])
    base = alt.Chart(data).encode(
        alt.X("mean:Q", title=titles["mean"], scale=unit).axis(tickCount=10, grid=True),
        alt.Y("share:Q", title=titles["share"], scale=unit).axis(tickCount=10),
    )
    diagonal = base.properties(data=pd.DataFrame({"mean": [0, 1], "share": [0, 1]}))
    tooltip = [alt.Tooltip(field, title=text) for field, text in titles.items()]
    layers = [
        diagonal.mark_line(color=MUTED, strokeDash=[4, 4], strokeWidth=1),
        base.mark_line(strokeWidth=1).encode(stroke.legend(None)),
        base.mark_rule().encode(
            alt.Y("low:Q", title=titles["share"]), alt.Y2("high:Q"), stroke.legend(None)
        ),
        base.mark_point(size=60, opacity=1).encode(fill, stroke, shape, tooltip=tooltip),
    ]
    show_chart(
        layered(layers, height=520),
        data.rename(columns=titles),
        name=name,
        description=t("The share of true boundaries at each probability"),
    )
