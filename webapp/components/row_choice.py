"""Switches for the rows that need no words: installed peers, and the finest and coarsest cut."""

from collections.abc import Callable, Iterable

import streamlit as st

from cijie.core.nesting.extremes import COARSEST, FINEST
from cijie.core.outside.added import keyword_row
from cijie.core.outside.peers import PEERS, installed_peers
from cijie.webapp.address import holding
from cijie.webapp.i18n import mark, t, titles

LONGEST_ROW_NAME = 40  # it must fit in the grid's margin

EXTREME_TITLES = {FINEST: mark("Finest cut"), COARSEST: mark("Coarsest cut")}


def offered_rows(keywords: Iterable[str]) -> list[str]:
    """Those of a link's that this server has."""
    asked = set(map(keyword_row, keywords))
    return [name for name in (*installed_peers(), *EXTREME_TITLES) if name in asked]


def row_switches(
    chosen: Iterable[str], keep: Callable[[list[str]], None], *, extremes: bool = True
) -> None:
    peers = installed_peers()
    names = {name: name for name in peers} | (titles(EXTREME_TITLES) if extremes else {})
    key = holding("row_switches", [name for name in offered_rows(chosen) if name in names])
    if names:
        st.pills(
            t("Switch on"),
            list(names),
            selection_mode="multi",
            format_func=names.__getitem__,
            key=key,
            on_change=lambda: keep([name.strip("[]") for name in st.session_state[key]]),
        )
    if missing := [name for name in PEERS if name not in peers]:
        st.caption(
            t(
                "For {names}, run `pip install {packages}` where Cijie is installed.",
                names=", ".join(missing),
                packages=" ".join(PEERS[name].package for name in missing),
            )
        )
