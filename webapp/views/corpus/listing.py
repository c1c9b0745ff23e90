"""What the page's long tables share: a bounded length, and a chosen line."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from webapp.i18n import t

MOST_SHOWN = 500


def choose_line(
    table: pd.DataFrame,
    columns: Mapping[str, Any],
    *,
    total: int,
    content: Hashable,
    description: str,
) -> int:
    """The line of the chosen cell, at first the top one. New `content` clears the choice."""
    chosen = st.dataframe(
        table,
        column_config=dict(columns),
        hide_index=True,
        placeholder="",
        key=f"corpus_table_{hash(content)}",
        on_select="rerun",
        selection_mode="single-cell",
        alt=description,
    )
    hint = t("Choose a line to see it in context.")
    if total > len(table):
        shown = t(
            "The first {shown:,} of {total:,} are shown; the download has them all.",
            shown=len(table),
            total=total,
        )
        hint = f"{hint} {shown}"
    st.caption(hint)
    return next((line for line, _ in chosen.selection.cells if line < len(table)), 0)
