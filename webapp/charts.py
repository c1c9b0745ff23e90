"""The look that all charts share, and the way each is shown: with its figures, to take away."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd
import streamlit as st

from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.headings import in_language
from cijie.webapp.i18n import t, translator

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart

# Okabe and Ito's colours, which stay apart in colour blindness and on both backgrounds.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
ACCENT = PALETTE[0]
MUTED = "#8a8a8a"  # for rules and labels, on both backgrounds

SHAPES = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down")
IS_NARROW = "containerSize()[0] < 520"  # a Vega expression
_HOLLOW = "transparent"
# Cells bring their own background, so one scale and its two inks serve light and dark.
_CELL_COLOURS = ("#f1f5f8", "#a9c6dc", "#17507a")
_DARK_INK, _LIGHT_INK = "#14181c", "#ffffff"
_LIGHT_INK_FROM = 0.76


def themed(chart: Chart) -> Chart:
    """Fonts and text colours are left to Streamlit, which follows light and dark."""
    styled: Chart = (
        chart.configure_view(stroke=None)
        .configure_axis(labelFontSize=13, titleFontSize=13, titleFontWeight="normal")
        .configure_legend(orient="top", labelFontSize=13, titleFontSize=13)
        .configure_range(category=list(PALETTE))
        .configure_mark(color=ACCENT)
    )
    return styled


def show_chart(chart: Chart, table: pd.DataFrame, *, name: str, description: str) -> None:
    """`name` is the download's file name and must be unique on the page."""
    st.altair_chart(themed(chart), alt=description, key=f"chart-{name}")
    with st.expander(t("Figures as a table"), key=f"figures-{name}"):
        st.dataframe(
            in_language(table, translator()), hide_index=True, placeholder="", alt=description
        )
        table_downloads(table, stem=name, key=f"download-{name}")


def heat_map(
    cells: pd.DataFrame,
    *,
    row: str,
    column: str,
    value: str,
    rows: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    number_format: str = ".1f",
    axis_titles: bool = False,
) -> alt.LayerChart:
    """One line of `cells` for each cell, which prints its value. Missing values stay blank.

    `rows` and `columns` give the order of the axes; by default it is that of the data.
    """
    rows = list(rows or cells[row].unique())
    columns = list(columns or cells[column].unique())
    # Fixed field names, since Vega-Lite reads dots and brackets in one as a path.
    data = cells[[row, column, value]].set_axis(["row", "column", "value"], axis=1).dropna()
    spread = data["value"].max() - data["value"].min()
    data["shade"] = (data["value"] - data["value"].min()) / spread if spread else 0.5
    base = alt.Chart(data).encode(
        alt.X("column:N", title=column if axis_titles else None)
        .scale(domain=columns)
        .axis(orient="top", labelAngle=0, labelOverlap=False, ticks=False, domain=False),
        alt.Y("row:N", title=row if axis_titles else None)
        .scale(domain=rows)
        .axis(labelOverlap=False, labelFlush=False, ticks=False, domain=False),
        tooltip=[
            alt.Tooltip("row:N", title=row),
            alt.Tooltip("column:N", title=column),
            alt.Tooltip("value:Q", title=value, format=number_format),
        ],
    )
    shades = alt.Scale(domain=[0, 0.5, 1], range=list(_CELL_COLOURS), interpolate="rgb")
    ink = alt.when(alt.datum.shade > _LIGHT_INK_FROM).then(alt.value(_LIGHT_INK))
    return alt.LayerChart(
        layer=[
            base.mark_rect().encode(alt.Color("shade:Q", scale=shades, legend=None)),
            base.mark_text(fontSize=13).encode(
                alt.Text("value:Q", format=number_format),
                color=ink.otherwise(alt.value(_DARK_INK)),
            ),
        ],
        height=34 * len(rows) + (70 if axis_titles else 45),
    )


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
    columns = alt.ExprRef(f"{IS_NARROW} ? 1 : 3")
    legend = alt.Legend(
        title=None, columns=columns, labelLimit=320, columnPadding=18, symbolStrokeWidth=1.5
    )
    return (
        alt.Fill("series:N", legend=legend).scale(domain=names, range=fills),
        alt.Stroke("series:N", legend=legend).scale(domain=names, range=strokes),
        alt.Shape("series:N", legend=legend).scale(domain=names, range=shapes),
    )


def interval_plot(rows: Sequence[Sequence[object]], series: Sequence[str], title: str) -> Chart:
    """Each of `rows` holds a name, its series, and a value with the two ends of its interval."""
    data = pd.DataFrame(rows, columns=["row", "series", "value", "low", "high"])
    looks = {name: (n, False) for n, name in enumerate(series) if name in set(data["series"])}
    fill, stroke, shape = series_channels(looks)
    scale = alt.Scale(zero=False, nice=False, padding=14)
    base = alt.Chart(data).encode(
        alt.Y("row:N", title=None)
        .scale(domain=list(data["row"].unique()), paddingInner=0.4)
        .axis(labelLimit=220, labelOverlap=False),
    )
    if (most := int(data["row"].value_counts().max())) > 1:
        base = base.encode(alt.YOffset("series:N").scale(domain=list(looks)))
    intervals = base.mark_rule(strokeWidth=1.5).encode(
        alt.X("low:Q", title=title, scale=scale), alt.X2("high:Q"), stroke.legend(None)
    )
    numbers = base.mark_text(dy=-11, fontSize=12, color=MUTED).encode(
        alt.X("value:Q", title=title, scale=scale), alt.Text("value:Q", format=".1f")
    )
    dots = base.mark_point(size=70, opacity=1).encode(
        alt.X("value:Q", title=title, scale=scale).axis(grid=True, tickCount=8),
        fill,
        stroke,
        shape,
        tooltip=[
            alt.Tooltip("row:N", title=t("System")),
            alt.Tooltip("series:N", title=t("Condition")),
            alt.Tooltip("value:Q", title=title, format=".2f"),
            alt.Tooltip("low:Q", title=t("95% from"), format=".2f"),
            alt.Tooltip("high:Q", title=t("95% to"), format=".2f"),
        ],
    )
    height = (6 + 28 * most) * data["row"].nunique() + 100
    return layered([intervals, dots, numbers], height)
