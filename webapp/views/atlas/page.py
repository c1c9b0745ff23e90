"""What the corpora themselves do: a table of constructions, a search, and getting the corpora."""

import streamlit as st

from cijie.webapp.address import show_sections
from cijie.webapp.i18n import mark, t
from cijie.webapp.views.atlas import constructions, installing, search

_SECTIONS = {
    "constructions": (mark("Constructions"), constructions.render),
    "search": (mark("Ask the corpora"), search.render),
    "corpora": (mark("Install the corpora"), installing.render),
}


def render() -> None:
    st.title(t("Atlas of the standards"), anchor=False)
    show_sections(_SECTIONS)
