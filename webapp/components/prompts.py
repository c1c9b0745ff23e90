"""Two small questions that several pages ask: a name, and whether to go ahead."""

from collections.abc import Callable

import streamlit as st

from cijie.core.names import LONGEST_NAME
from cijie.webapp.i18n import t
from cijie.webapp.notices import noticing_errors


def name_form(key: str, label: str, name: str, verb: str, act: Callable[[str], object]) -> None:
    """`act` is the one of the page that she saw, so it names what she saw."""
    field = f"{key}-{name}"

    @noticing_errors()
    def submit() -> None:
        act(st.session_state[field])

    with (
        st.form(f"{field}-form", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(label, name, max_chars=LONGEST_NAME, key=field, width=240)
        st.form_submit_button(verb, on_click=submit)


def confirm(title: str, consequence: str, verb: str, act: Callable[[], object]) -> None:
    """Opens a dialog. `consequence` is Markdown."""

    @st.dialog(title)
    def ask() -> None:
        st.write(consequence)
        with st.container(horizontal=True):
            if st.button(verb, type="primary"):
                with noticing_errors():
                    act()
                st.rerun()
            if st.button(t("Cancel")):
                st.rerun()

    ask()
