"""The choice of a dictionary, and what can be done to it as a whole."""

from collections.abc import Callable

import streamlit as st

from cijie.db.dictionaries.catalogue import LONGEST_NAME, StoredDictionary
from cijie.db.dictionaries.history import Change
from cijie.webapp.access import has_access
from cijie.webapp.dictionaries import store
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.views.dictionaries.notice import attempt, perform

_CHOSEN, _IN_USE = "dictionary_chosen", "dictionary_in_use"
_NEW, _MANAGE = "dictionary_new", "dictionary_manage"


def choose(dictionary_id: int) -> None:
    st.session_state[_CHOSEN] = dictionary_id


def render() -> StoredDictionary | None:
    known = {stored.id: stored for stored in store().all()}
    chosen = known.get(st.session_state.get(_CHOSEN, 0)) or next(iter(known.values()), None)
    if not has_access():
        return chosen
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if chosen:
            _choice(chosen, known)
            _manage(chosen)
        with st.popover(t("New dictionary"), key=_NEW, on_change="rerun"):
            _name_form("new", t("Name"), "", t("Create"), store().create)
    if len(known) > 1:
        in_use = ", ".join(stored.name for stored in known.values() if stored.active)
        st.caption(t("In use: {names}", names=escape(in_use) or t("None")))
    return chosen


def _choice(chosen: StoredDictionary, known: dict[int, StoredDictionary]) -> None:
    # The key changes with the names, since a selectbox remembers its choice by label.
    key = f"dictionary_choice_{hash(tuple(stored.name for stored in known.values()))}"
    st.session_state[key] = chosen.id
    st.selectbox(
        t("Dictionary"),
        list(known),
        format_func=lambda dictionary_id: known[dictionary_id].name,
        key=key,
        on_change=lambda: choose(st.session_state[key]),
        width=300,
    )
    st.session_state[_IN_USE] = chosen.active
    with st.container(height=40, width="content", border=False, vertical_alignment="center"):
        st.toggle(
            t("In use"),
            key=_IN_USE,
            help=t("Every dictionary in use applies on all pages, for everyone."),
            on_change=perform,
            args=[lambda: store().switch(chosen.id, st.session_state[_IN_USE])],
        )


def _manage(chosen: StoredDictionary) -> None:
    def delete() -> None:
        attempt(lambda: store().delete(chosen.id))
        st.session_state[_MANAGE] = False

    with st.popover(t("Manage"), key=_MANAGE, on_change="rerun"):
        _name_form(
            f"rename_{chosen.id}",
            t("New name"),
            chosen.name,
            t("Rename"),
            lambda name: store().rename(chosen.id, name),
        )
        _name_form(
            f"copy_{chosen.id}",
            t("Name of the copy"),
            t("{name} (copy)", name=chosen.name[: LONGEST_NAME - 10]),
            t("Copy"),
            lambda name: store().copy(chosen.id, name),
        )
        st.button(t("Delete this dictionary"), on_click=delete)


def _name_form(
    purpose: str, label: str, name: str, verb: str, action: Callable[[str], Change | None]
) -> None:
    key = f"dictionary_name_{purpose}_{name}"

    def submit() -> None:
        if change := attempt(lambda: action(st.session_state[key])):
            choose(change.dictionary_id)
        st.session_state[_NEW] = st.session_state[_MANAGE] = False

    with (
        st.form(f"{key}_form", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input(label, name, max_chars=LONGEST_NAME, key=key, width=240)
        st.form_submit_button(verb, on_click=submit)
