"""Where the visitor is on this page. It lives in the URL, so it outlasts a reload or a restart."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.errors import CijieError
from webapp.i18n import error_text
from webapp.markdown import escape

_REMEMBERED = "annotate-place"
_NOTICE = "annotate-notice"


def place(name: str) -> str:
    """Streamlit empties the URL on a change of page, so the session remembers the place too."""
    remembered = st.session_state.setdefault(_REMEMBERED, {})
    if "project" not in st.query_params:
        st.query_params.update(remembered)
    for part in ("project", "annotator", "section"):
        _set(part, st.query_params.get(part, ""))
    return str(remembered.get(name, ""))


def go(**parts: object) -> None:
    """Change `project`, `annotator`, `section` or `sentence`. An empty value clears one."""
    for name, value in parts.items():
        _set(name, str(value))


def _set(name: str, value: str) -> None:
    for holder in (st.session_state.setdefault(_REMEMBERED, {}), st.query_params):
        if not value:
            holder.pop(name, None)
        elif holder.get(name) != value and (name != "sentence" or holder is st.query_params):
            holder[name] = value


def notify(message: str) -> None:
    """From a callback: plain text for the next run to show."""
    st.session_state[_NOTICE] = (st.success, message)


@contextmanager
def noticing_errors() -> Iterator[None]:
    """As `show_errors`, for callbacks, which run before the page is drawn."""
    try:
        yield
    except CijieError as error:
        st.session_state[_NOTICE] = (st.error, error_text(error))


def show_notice() -> None:
    # Always a container, so that what follows keeps its place and its focus.
    with st.container():
        if notice := st.session_state.pop(_NOTICE, None):
            show, message = notice
            show(escape(message))
