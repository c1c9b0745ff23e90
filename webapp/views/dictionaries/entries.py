"""Adding entries, and finding them again."""

from functools import partial
from math import ceil

import streamlit as st

from cijie.core.criteria import label
from cijie.core.dictionary.entry import Kind, kind_of, make_entry
from cijie.core.errors import CijieError
from cijie.webapp.address import choose
from cijie.webapp.dictionaries import KIND_LABELS, announce, entry_adder
from cijie.webapp.i18n import t, tn
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import entry_scopes, workspace
from cijie.webapp.views.dictionaries import sheet
from cijie.workbench import entries
from cijie.workbench.dictionaries import StoredDictionary
from cijie.workbench.entries import Page

PAGE_SIZE = 20

_WORD, _KIND, _CRITERIA, _NOTE = (f"new_entry_{n}" for n in ("word", "kind", "criteria", "note"))
_ADDED = "new_entry_change"


def render(chosen: StoredDictionary | None) -> None:
    _form(chosen)
    if chosen and chosen.size:
        _listing(chosen)
        return
    st.info(t("No entries yet. Add a word above, import a file, or select characters on Compare."))
    st.markdown(
        t(
            "- **Suggest** 青霜釉: the model is told of the word, and still judges by context.\n"
            "- **Force** 青霜釉: always one word. Of two that overlap, the longer wins.\n"
            "- **Split** 好|吃: always a cut at the bar."
        )
    )


def _form(chosen: StoredDictionary | None) -> None:
    state = st.session_state
    kinds = {kind.value: t(KIND_LABELS[kind]) for kind in Kind}

    add_in_use = entry_adder()

    @noticing_errors()
    def submit() -> None:
        # The form has cleared itself by now. Assigning sends a refused entry back to it.
        word, note = state[_WORD], state[_NOTE] = state[_WORD], state[_NOTE]
        entry = make_entry(word, kind_of(word, Kind(state[_KIND])), state[_CRITERIA], note)
        (change,) = entries.add(workspace(), chosen, [entry]) if chosen else [add_in_use(entry)]
        if change is None:
            raise CijieError("The dictionary has {entry} already.", entry=entry.text)
        del state[_WORD], state[_NOTE]
        state[_ADDED] = announce(change)

    # These two stand outside the form, so that they hold for a run of entries.
    row = st.container(horizontal=True, vertical_alignment="bottom")
    row.selectbox(t("Kind"), kinds, format_func=kinds.__getitem__, key=_KIND, width=110)
    criteria = entry_scopes()
    row.multiselect(
        t("Criteria"), criteria, format_func=label, key=_CRITERIA, placeholder=t("All"), width=170
    )
    with (
        row.form("new_entry", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
    ):
        st.text_input(t("New entry"), key=_WORD, placeholder=t("A word, or a split: 好|吃"))
        st.text_input(t("Note"), key=_NOTE)
        st.form_submit_button(t("Add"), type="primary", on_click=submit)


def _listing(chosen: StoredDictionary) -> None:
    kinds = {"": t("All kinds")} | {kind.value: t(KIND_LABELS[kind]) for kind in Kind}
    filters = st.container(horizontal=True, vertical_alignment="center")
    query = filters.text_input(
        t("Search"),
        key="dictionary_search",
        type="search",
        placeholder=t("Search words and notes"),
        label_visibility="collapsed",
        width=260,
    )
    selectbox = partial(filters.selectbox, label_visibility="collapsed", width=140)
    kind = choose(selectbox, t("Kind to show"), kinds, "kind")
    # A new key is a first page: after a new search, and after an addition so that it is seen.
    pager = f"dictionary_page_{hash((chosen.id, query, kind, st.session_state.get(_ADDED)))}"

    def search(page: int) -> Page:
        offset = (page - 1) * PAGE_SIZE
        return entries.search(
            workspace(), chosen.id, query, Kind(kind) if kind else None, offset, PAGE_SIZE
        )

    asked = st.session_state.get(pager, 1)
    found = search(asked)
    filters.caption(tn("{count:,} entry", "{count:,} entries", found.total), width="content")
    pages = ceil(found.total / PAGE_SIZE)
    page = filters.pagination(pages, key=pager, width=380) if pages > 1 else 1
    if page != asked:
        found = search(page)
    if not found.entries:
        st.info(t("No entry matches. The search ignores width, case and script."))
        return
    ticked = sheet.render(chosen.id, found.entries)
    st.button(t("Remove ticked entries"), disabled=not ticked, on_click=_remove, args=[chosen.id])
    st.caption(t("To edit a cell, double-click it or press Enter. No criteria means all."))


@noticing_errors()
def _remove(dictionary_id: int) -> None:
    if ticked := sheet.ticked():
        announce(entries.remove(workspace(), dictionary_id, ticked))
