"""Every change to every dictionary, each with its way back."""

import streamlit as st

from cijie.webapp.address import switch
from cijie.webapp.components.history import HistoryLine, show_history, when_and_who
from cijie.webapp.dictionaries import describe_change, way_back
from cijie.webapp.i18n import t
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
    show_history(map(_line, changes[:shown]))
    if len(changes) > shown:
        st.button(t("Show older"), on_click=st.session_state.update, args=[{_SHOWN: shown * 2}])


def _line(change: Change) -> HistoryLine:
    when = f"{change.id} · {when_and_who(change.made_at, change.made_by)}"
    what = describe_change(change) + (f" ({change.amounts})" if change.amounts else "")
    back = None if change.undone else way_back(change)
    return HistoryLine(f"dictionary-{change.id}", when, change.dictionary, what, back)
