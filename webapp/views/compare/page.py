"""The Compare page."""

import streamlit as st

from webapp.i18n import t


def render() -> None:
    st.title(t("Compare"))
