"""Audit and Convert, each from a file of gold to a better one."""

import streamlit as st

from cijie.webapp.address import show_sections
from cijie.webapp.i18n import mark, t
from cijie.webapp.notices import show_notice
from cijie.webapp.views.gold import auditing, converting, reformatting

SECTIONS = {
    "audit": (mark("Audit"), auditing.render),
    "convert": (mark("Convert"), converting.render),
    "format": (mark("Change the format"), reformatting.render),
}


def render() -> None:
    st.title(t("Gold corpus"), anchor=False)
    show_notice()
    show_sections(SECTIONS)
