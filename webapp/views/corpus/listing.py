"""What the page's long tables share: a search, a bounded length, a chosen line and downloads."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from cijie.core.comparison.corpus import CUT_MARK
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.i18n import t

MOST_SHOWN = 500


def spaced(reading: str) -> str:
    """A bare bar is easy to miss between two characters."""
    return reading.replace(CUT_MARK, f" {CUT_MARK} ")


def search_box(key: str) -> str:
    return st.text_input(
        t("Search"), type="search", placeholder="", key=key, persist_state="session", width=170
    )


def downloads(table: pd.DataFrame | Callable[[], pd.DataFrame], stem: str) -> None:
    """Below its table, since the table's own toolbar would cover it above."""
    with st.container(width="content"):
        table_downloads(table, stem=stem, key=f"corpus_download_{stem}")


def choose_line(
    table: pd.DataFrame,
    columns: Mapping[str, Any],
    *,
    total: int,
    whole: Callable[[], pd.DataFrame],
    stem: str,
    content: Hashable,
    description: str,
) -> int:
    """The line of the chosen cell, at first the top one. New `content` clears the choice.

    `whole` makes the table for download, with all `total` lines.
    """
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
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(hint)
        downloads(whole, stem)
    return next((line for line, _ in chosen.selection.cells if line < len(table)), 0)
