"""Every change to every dictionary, each with its way back."""

import streamlit as st

from cijie.webapp.address import switch
from cijie.webapp.dictionaries import describe_change, way_back
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.state import workspace
from cijie.workbench import dictionaries
from cijie.workbench.dictionaries import Change, StoredDictionary

_STEP = 20
_SHOWN = "dictionary_history_shown"


def render(chosen: StoredDictionary | None) -> None:
    only_this = chosen and switch(t("This dictionary only"), "only_this")
    shown = st.session_state.get(_SHOWN, _STEP)
    changes = dictionaries.history(
        workspace(), chosen.id if chosen and only_this else None, shown + 1
    )
    if not changes:
        st.info(t("Nothing has changed yet. Every change will be listed here, and can be undone."))
    with st.container(gap="xsmall", width=900):
        for change in changes[:shown]:
            _line(change)
    if len(changes) > shown:
        st.button(t("Show older"), on_click=st.session_state.update, args=[{_SHOWN: shown * 2}])


def _line(change: Change) -> None:
    label, undo = way_back(change)
    what = f"**{escape(change.dictionary)}** · {escape(describe_change(change))}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{change.id} · {change.made_at:%Y-%m-%d %H:%M} UTC", width=190)
        st.markdown(f"{what} :gray[{change.amounts}]" if change.amounts else what, width="stretch")
        st.button(
            t("Undone") if change.undone else label,
            key=f"dictionary_undo_{change.id}",
            size="small",
            width=80,
            disabled=change.undone,
            on_click=undo,
        )
