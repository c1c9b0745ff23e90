"""Whole texts: store one, run every criterion over it, and read or export the result."""

import streamlit as st

from cijie.webapp.i18n import mark, t
from cijie.webapp.state import show_errors
from cijie.webapp.views.corpus import (
    agreement,
    candidates,
    disagreements,
    export,
    library,
    running,
    words,
)

_SECTIONS = {
    mark("Disagreements"): disagreements.render,
    mark("Agreement"): agreement.render,
    mark("Words"): words.render,
    mark("Candidate terms"): candidates.render,
    mark("Export"): export.render,
}


def render() -> None:
    st.title(t("Corpus"), anchor=False)
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    text = library.render(controls)
    run = running.render(text, controls) if text else None
    if run is None:
        return
    tabs = st.tabs(list(map(t, _SECTIONS)), key="corpus_section", on_change="rerun")
    for tab, section in zip(tabs, _SECTIONS.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                section(run)
    st.caption(
        t(
            "Each row is a model's imitation of a corpus, not the standard's own ruling, and "
            "some disagreements are the model's errors. \\[UNC\\] is not an eleventh standard."
        )
    )
