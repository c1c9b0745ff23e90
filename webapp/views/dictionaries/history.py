"""Every change to every dictionary, each with its way back."""

from functools import partial

import streamlit as st

from cijie.db.dictionaries.catalogue import StoredDictionary
from cijie.db.dictionaries.history import Change
from cijie.webapp.dictionaries import store, undo
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.views.dictionaries.notice import describe, perform, undo_label

_STEP = 20
_SHOWN = "dictionary_history_shown"


def render(chosen: StoredDictionary | None) -> None:
    only_this = chosen and st.toggle(t("This dictionary only"), key="dictionary_history_only")
    shown = st.session_state.get(_SHOWN, _STEP)
    changes = store().history(chosen.id if chosen and only_this else None, shown + 1)
    if not changes:
        st.info(t("Nothing has changed yet. Every change will be listed here, and can be undone."))
    with st.container(gap="xsmall", width=900):
        for change in changes[:shown]:
            _line(change)
    if len(changes) > shown:
        st.button(t("Show older"), on_click=st.session_state.update, args=[{_SHOWN: shown * 2}])


def _line(change: Change) -> None:
    what = f"**{escape(change.dictionary)}** · {escape(describe(change))}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{change.id} · {change.made_at:%Y-%m-%d %H:%M} UTC", width=190)
        st.markdown(f"{what} :gray[{change.amounts}]" if change.amounts else what, width="stretch")
        st.button(
            t("Undone") if change.undone else undo_label(change),
            key=f"dictionary_undo_{change.id}",
            size="small",
            width=80,
            disabled=change.undone,
            on_click=perform,
            args=[partial(undo, change.id)],
        )
