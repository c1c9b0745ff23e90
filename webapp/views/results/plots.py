"""Scores as dots with intervals. What was published is hollow and grey, and is called so."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import altair as alt
import pandas as pd

from cijie.trainer.evaluation.findings import Figure
from cijie.webapp.charts import IS_NARROW, layered, series_channels
from cijie.webapp.i18n import t
from cijie.webapp.views.results.wording import name_of, sample_text


class Series(NamedTuple):
    """Series with one look have one shape, so a measured figure pairs with its published twin."""

    name: str
    look: int


def figure_table(figures: Sequence[Figure], measure: str) -> pd.DataFrame:
    rows = [
        {
            t("System"): name_of(figure.system),
            t("Condition"): name_of(figure.condition),
            t("Corpus"): name_of(figure.corpus),
            measure: figure.value,
            t("95% from"): figure.low,
            t("95% to"): figure.high,
            t("Origin"): origin(figure),
        }
        for figure in figures
    ]
    return pd.DataFrame(rows).round(2).dropna(axis="columns", how="all")


def origin(figure: Figure) -> str:
    if figure.citation:
        return t("Published: {citation}", citation=figure.citation)
    if figure.low is None:
        return t("Measured here: one training run")
    return t("Measured here: {text}", text=sample_text(figure.sample))


def dot_plot(
    figures: Sequence[Figure],
    series_of: Callable[[Figure], Series],
    *,
    measure: str,
    group_of: Callable[[Figure], str] = lambda figure: name_of(figure.corpus),
    height: int = 440,
) -> alt.LayerChart:
    """A band for each group, whose name may have several lines, and a dot for each series."""
    looks: dict[str, tuple[int, bool]] = {}
    rows = []
    for figure in figures:
        name, look = series_of(figure)
        name = t("{name} (published)", name=name) if figure.citation else name
        looks[name] = look, figure.citation is not None
        interval = "" if figure.low is None else f"{figure.low:.2f} – {figure.high:.2f}"
        rows.append(
            {"group": group_of(figure), "series": name, "interval": interval}
            | {"value": figure.value, "low": figure.low, "high": figure.high}
            | {"origin": origin(figure)}
        )
    data = pd.DataFrame(rows).astype({"low": float, "high": float})
    base = alt.Chart(data).encode(
        alt.X("group:N", title=None)
        .scale(domain=list(data["group"].unique()), paddingInner=0, paddingOuter=0)
        .axis(
            labelAngle=0,
            labelFontSize=alt.ExprRef(f"{IS_NARROW} ? 8 : 12"),
            labelOverlap=False,
            labelFlush=False,
            labelExpr="split(datum.value || '', '\\n')",
            tickBand="extent",
            grid=True,
        ),
        alt.XOffset("series:N").scale(domain=list(looks), paddingOuter=1),
    )
    fill, stroke, shape = series_channels(looks)
    scale = alt.Scale(zero=False, nice=False, padding=14)
    intervals = base.mark_rule(strokeWidth=1.5).encode(
        alt.Y("low:Q", title=measure, scale=scale), alt.Y2("high:Q"), stroke.legend(None)
    )
    dots = base.mark_point(size=70, opacity=1, strokeWidth=1.5).encode(
        alt.Y("value:Q", title=measure, scale=scale),
        fill,
        stroke,
        shape,
        tooltip=[
            alt.Tooltip("series:N", title=t("Series")),
            alt.Tooltip("value:Q", title=measure, format=".2f"),
            alt.Tooltip("interval:N", title=t("95% interval")),
            alt.Tooltip("origin:N", title=t("Origin")),
        ],
    )
    return layered([intervals, dots] if data["low"].notna().any() else [dots], height)
