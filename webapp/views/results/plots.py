"""Scores as dots with intervals. What was published is hollow and grey, and is called so."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import altair as alt
import pandas as pd

from cijie.trainer.evaluation.findings import Figure
from cijie.webapp.charts import MUTED, PALETTE
from cijie.webapp.i18n import t
from cijie.webapp.views.results.wording import name_of, sample_text

SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
_IS_NARROW = "containerSize()[0] < 520"  # a Vega expression
_HOLLOW = "transparent"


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
            labelFontSize=alt.ExprRef(f"{_IS_NARROW} ? 8 : 12"),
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


def layered(layers: Sequence[alt.Chart], height: int) -> alt.LayerChart:
    """With scales apart, lines can have a series' colour and still stay out of its legend."""
    apart = alt.ScaleResolveMap(stroke="independent", fill="independent", shape="independent")
    return alt.LayerChart(layer=list(layers), height=height, resolve=alt.Resolve(scale=apart))


def series_channels(
    looks: Mapping[str, tuple[int, bool]],
) -> tuple[alt.Fill, alt.Stroke, alt.Shape]:
    """For each series its look, and whether it is published. The three share one legend."""
    names = list(looks)
    strokes = [MUTED if published else PALETTE[look] for look, published in looks.values()]
    fills = [_HOLLOW if published else PALETTE[look] for look, published in looks.values()]
    shapes = [SHAPES[look] for look, _ in looks.values()]
    columns = alt.ExprRef(f"{_IS_NARROW} ? 1 : 3")
    legend = alt.Legend(
        title=None, columns=columns, labelLimit=320, columnPadding=18, symbolStrokeWidth=1.5
    )
    return (
        alt.Fill("series:N", legend=legend).scale(domain=names, range=fills),
        alt.Stroke("series:N", legend=legend).scale(domain=names, range=strokes),
        alt.Shape("series:N", legend=legend).scale(domain=names, range=shapes),
    )
