"""What the last action did or why it failed, with the way back."""

from collections.abc import Callable

import streamlit as st

from cijie.core.errors import CijieError
from cijie.db.dictionaries.history import Action, Change
from cijie.webapp.dictionaries import undo
from cijie.webapp.i18n import error_text, mark, t
from cijie.webapp.markdown import escape

_CHANGE, _FAILURE = "dictionary_last_change", "dictionary_failure"
_DESCRIPTIONS = {
    Action.CREATE: mark("Created {subject}"),
    Action.COPY: mark("Copied from {subject}"),
    Action.RENAME: mark("Renamed {subject}"),
    Action.DELETE: mark("Deleted {subject}"),
    Action.SWITCH_ON: mark("Switched on"),
    Action.SWITCH_OFF: mark("Switched off"),
    Action.ADD: mark("Added {subject}"),
    Action.EDIT: mark("Edited {subject}"),
    Action.REMOVE: mark("Removed {subject}"),
    Action.IMPORT: mark("Imported {subject}"),
    Action.UNDO: mark("Undid change {number}"),
}


def attempt(action: Callable[[], Change | None]) -> Change | None:
    """Run an action in a callback, and keep its result for the page to show."""
    try:
        change = action()
    except CijieError as error:
        st.session_state[_FAILURE] = error.with_traceback(None)
        return None
    if change:
        st.session_state[_CHANGE] = change
    return change


def perform(action: Callable[[], Change | None]) -> None:
    """`attempt`, as a widget's callback."""
    attempt(action)


def describe(change: Change) -> str:
    return t(_DESCRIPTIONS[change.action], subject=change.subject, number=change.undoes)


def undo_label(change: Change) -> str:
    return t("Redo") if change.action is Action.UNDO else t("Undo")


def render() -> None:
    """Always one line high, so that the table below does not jump under the pointer."""
    change: Change | None = st.session_state.get(_CHANGE)
    if failure := st.session_state.pop(_FAILURE, None):
        st.error(escape(error_text(failure)))
    elif change:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(escape(f"{change.dictionary} · {describe(change)}"), width="content")
            st.button(
                undo_label(change),
                key="dictionary_undo",
                size="small",
                on_click=perform,
                args=[lambda: undo(change.id)],
            )
    else:
        with st.container(height=32, border=False, vertical_alignment="center"):
            st.caption(t("Every change is saved at once, and can be undone."))
