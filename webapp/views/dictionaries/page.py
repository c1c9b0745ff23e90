"""Dictionaries: choose one, edit it, see its effect, move it in and out, undo."""

import streamlit as st

from cijie.webapp.address import place, show_sections
from cijie.webapp.i18n import mark, t
from cijie.webapp.notices import show_notice
from cijie.webapp.state import workspace
from cijie.webapp.views.dictionaries import (
    effect,
    entries,
    exporting,
    history,
    importing,
    toolbar,
)

_SECTIONS = {
    "entries": (mark("Entries"), entries.render),
    "effect": (mark("Effect"), effect.render),
    "import": (mark("Import"), importing.render),
    "export": (mark("Export"), exporting.render),
    "history": (mark("History"), history.render),
}


def render() -> None:
    st.title(t("Dictionaries"), anchor=False)
    with st.container():
        chosen = toolbar.render()
    with st.container():
        show_notice(t("Every change is saved at once, and can be undone."))
    has_gone = chosen is None and "dictionary" in place() and workspace().may()
    show_sections({"history": _SECTIONS["history"]} if has_gone else _SECTIONS, chosen)
