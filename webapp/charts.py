"""The look that all charts share, and the way each is shown: with its figures, to take away."""

from collections.abc import Sequence

import altair as alt
import pandas as pd
import streamlit as st

from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.i18n import t

Chart = alt.Chart | alt.LayerChart | alt.FacetChart | alt.VConcatChart | alt.HConcatChart

# Okabe and Ito's colours, which stay apart in colour blindness and on both backgrounds.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
ACCENT = PALETTE[0]
MUTED = "#8a8a8a"  # for rules and labels, on both backgrounds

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
        st.dataframe(table, hide_index=True, alt=description)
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
