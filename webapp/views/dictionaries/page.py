"""Dictionaries: choose one, edit it, see its effect, move it in and out, undo."""

import streamlit as st

from cijie.webapp.access import has_access
from cijie.webapp.i18n import mark, t
from cijie.webapp.state import show_errors
from cijie.webapp.views.dictionaries import (
    effect,
    entries,
    exporting,
    history,
    importing,
    notice,
    toolbar,
)

_SECTIONS = {
    mark("Entries"): entries.render,
    mark("Effect"): effect.render,
    mark("Import"): importing.render,
    mark("Export"): exporting.render,
    mark("History"): history.render,
}


def render() -> None:
    st.title(t("Dictionaries"), anchor=False)
    if not has_access():
        st.caption(t("Your entries go to a scratch dictionary. Only you see it, until you leave."))
    with st.container():
        chosen = toolbar.render()
    with st.container():
        notice.render()
    tabs = st.tabs(list(map(t, _SECTIONS)), key="dictionary_section", on_change="rerun")
    for tab, section in zip(tabs, _SECTIONS.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                section(chosen)
