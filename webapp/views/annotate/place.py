"""Where the visitor is on this page. It lives in the URL, so it outlasts a reload or a restart."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from cijie.core.errors import CijieError
from cijie.webapp.i18n import error_text
from cijie.webapp.markdown import escape

_PARTS = ("project", "annotator", "section")
_REMEMBERED = "annotate-place"
_NOTICE = "annotate-notice"


def restore_place() -> None:
    """Streamlit empties the URL on a change of page, so the session remembers the place too."""
    if "project" in st.query_params:
        st.session_state[_REMEMBERED] = {part: place(part) for part in _PARTS}
    else:
        go(**st.session_state.get(_REMEMBERED, {}))


def place(part: str) -> str:
    return st.query_params.get(part, "")


def go(**parts: object) -> None:
    """Change `project`, `annotator`, `section` or `sentence`. An empty value clears one."""
    wanted = st.query_params.to_dict() | {name: str(value) for name, value in parts.items()}
    wanted = {name: value for name, value in wanted.items() if value}
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)
    st.session_state[_REMEMBERED] = {part: place(part) for part in _PARTS}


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
