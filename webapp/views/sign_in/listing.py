"""What the lists of sign-ins, tokens and links have in common."""

from collections.abc import Callable

import streamlit as st

from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors


def show_line(key: str, name: str, detail: str, verb: str, act: Callable[[], None]) -> None:
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", width=600):
        st.markdown(f"**{escape(name)}**  \n:small[:gray[{escape(detail)}]]", width="stretch")
        st.button(verb, key, on_click=noticing_errors()(act), size="small")


def reveal(slot: str, secret: str) -> None:
    st.session_state[f"revealed-{slot}"] = secret


def show_revealed(slot: str) -> None:
    """Once: her next action takes it off the screen."""
    with st.container():
        if secret := st.session_state.pop(f"revealed-{slot}", None):
            st.code(secret, language=None, wrap_lines=True)
            st.caption(t("Copy it now. It is not stored, and cannot be shown again."))
