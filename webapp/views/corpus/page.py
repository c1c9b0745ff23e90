"""Whole texts: store one, run every criterion over it, and read or export the result."""

import streamlit as st

from cijie.webapp.address import show_sections
from cijie.webapp.i18n import mark, t
from cijie.webapp.views.corpus import (
    agreement,
    candidates,
    disagreements,
    export,
    library,
    rows,
    running,
    words,
)

_SECTIONS = {
    "disagreements": (mark("Disagreements"), disagreements.render),
    "agreement": (mark("Agreement"), agreement.render),
    "words": (mark("Words"), words.render),
    "candidates": (mark("Candidate terms"), candidates.render),
    "export": (mark("Export"), export.render),
}


def render() -> None:
    st.title(t("Corpus"), anchor=False)
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    text = library.render(controls)
    run = running.render(text, controls) if text else None
    if run is None:
        return
    with st.container():
        rows.show_findings(run)
    show_sections(_SECTIONS, run)
    st.caption(
        t(
            "Each row is a model's imitation of a corpus, not the standard's own ruling, and "
            "some disagreements are the model's errors. \\[UNC\\] is not an eleventh standard."
        )
    )
