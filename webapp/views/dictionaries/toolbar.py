"""The choice of a dictionary, and what can be done to it as a whole."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cijie.webapp.address import go, pick_stored
from cijie.webapp.components.prompts import name_form
from cijie.webapp.components.sharing import sharing_switch
from cijie.webapp.dictionaries import announce, in_use_switch, title_of
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import workspace
from cijie.workbench import dictionaries
from cijie.workbench.dictionaries import LONGEST_NAME, Change, StoredDictionary

_NEW, _MANAGE = "dictionary_new", "dictionary_manage"


def render() -> StoredDictionary | None:
    known = {str(stored.id): stored for stored in dictionaries.listed(workspace())}
    if not workspace().may():
        st.caption(t("Your entries go to a scratch dictionary. Only you see it, until you leave."))
        return next(iter(known.values()), None)

    row = st.container(horizontal=True, vertical_alignment="bottom")
    names = {number: title_of(stored) for number, stored in known.items()}
    chosen = known.get(pick_stored(row, t("Dictionary"), names, "dictionary", width=300) or "")
    with row:
        if chosen:
            with st.container(
                height=40, width="content", border=False, vertical_alignment="center"
            ):
                in_use_switch(chosen, t("In use"))
            sharing_switch(f"dictionary-{chosen.id}", chosen.ownership, partial(_share, chosen))
            _manage(chosen)
        with st.popover(t("New dictionary"), key=_NEW, on_change="rerun"):
            create = _opening(partial(dictionaries.create, workspace()))
            name_form("new-dictionary", t("Name"), "", t("Create"), create)
    if len(known) > 1:
        in_use = ", ".join(title_of(stored) for stored in known.values() if stored.active)
        st.caption(t("In use: {names}", names=escape(in_use) or t("None")))
    return chosen


def _share(chosen: StoredDictionary, is_shared: bool) -> None:
    announce(dictionaries.share(workspace(), chosen.id, is_shared))


def _manage(chosen: StoredDictionary) -> None:
    @noticing_errors()
    def delete() -> None:
        st.session_state[_MANAGE] = False
        announce(dictionaries.delete(workspace(), chosen))
        go(dictionary=None)

    with st.popover(t("Manage"), key=_MANAGE, on_change="rerun"):
        if is_hers := workspace().person.manages(chosen.ownership):
            rename = _opening(partial(dictionaries.rename, workspace(), chosen))
            name_form(f"rename-{chosen.id}", t("New name"), chosen.name, t("Rename"), rename)
        copy = _opening(partial(dictionaries.copy, workspace(), chosen.id))
        proposal = t("{name} (copy)", name=chosen.name[: LONGEST_NAME - 10])
        name_form(f"copy-{chosen.id}", t("Name of the copy"), proposal, t("Copy"), copy)
        if is_hers:
            st.button(t("Delete this dictionary"), key=f"delete-{chosen.id}", on_click=delete)


def _opening(use: Callable[[str], Change | None]) -> Callable[[str], None]:
    """The use, and then the dictionary that it concerns on the page."""

    def act(name: str) -> None:
        st.session_state[_NEW] = st.session_state[_MANAGE] = False
        if change := announce(use(name)):
            go(dictionary=change.dictionary_id)

    return act
