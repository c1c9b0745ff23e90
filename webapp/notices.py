"""What the last action did or why it failed, with the way back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from cijie.core.errors import CijieError
from cijie.webapp.i18n import error_text, language
from cijie.webapp.markdown import escape
from cijie.workbench.workspace import SignedOutError

_NOTICE, _FAILURE = "notice", "failure"


class _Notice(NamedTuple):
    text: str
    way_back: tuple[str, Callable[[], None]] | None
    language: str
    key: str  # new each time, so that a click meant for one notice never reaches the next


def notify(text: str, way_back: tuple[str, Callable[[], None]] | None = None) -> None:
    """Plain text for the page to show: once or, with a button, until the next notice."""
    st.session_state[_NOTICE] = _Notice(text, way_back, language(), uuid4().hex)


def retract_notice() -> None:
    st.session_state.pop(_NOTICE, None)


def clear_notices() -> None:
    retract_notice()
    st.session_state.pop(_FAILURE, None)


@contextmanager
def noticing_errors() -> Iterator[None]:
    """For callbacks, which run before the page is drawn: the error waits for `show_notice`."""
    try:
        yield
    except SignedOutError:
        pass  # the page that follows is the sign-in page
    except CijieError as error:
        st.session_state[_FAILURE] = error_text(error)


@contextmanager
def show_errors() -> Iterator[None]:
    """Show a user's mistake where it happened, and go on with the rest of the page."""
    try:
        yield
    except SignedOutError:
        st.rerun()
    except CijieError as error:
        st.error(escape(error_text(error)))


def show_notice(otherwise: str = "") -> None:
    """With `otherwise`, it is always one line high, and what is below does not jump."""
    notice: _Notice | None = st.session_state.get(_NOTICE)
    if failure := st.session_state.pop(_FAILURE, None):
        st.error(escape(failure))
    elif notice and not notice.way_back:
        retract_notice()
        st.success(escape(notice.text))
    elif notice and notice.way_back and notice.language == language():
        label, undo = notice.way_back
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(escape(notice.text), width="content")
            st.button(label, key=notice.key, size="small", on_click=undo)
    elif otherwise:
        with st.container(height=32, border=False, vertical_alignment="center"):
            st.caption(otherwise)
