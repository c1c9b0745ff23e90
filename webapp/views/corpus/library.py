"""Choosing, adding, renaming and deleting stored texts."""

from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.db.texts import LONGEST_NAME, StoredText, TextStore
from cijie.webapp import jobs
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.components.upload import upload_documents
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.state import database, show_errors
from cijie.webapp.views.corpus import address

_PICKER, _NEXT, _ADDING, _FORM = (f"corpus_{n}" for n in ("text", "next_text", "adding", "form"))


def render(controls: DeltaGenerator) -> StoredText | None:
    """The chosen text, or None while one is being added."""
    store = TextStore(database())
    stored = store.all()
    if not stored or st.session_state.get(_ADDING):
        _add_form(store, can_go_back=bool(stored))
        return None
    if _NEXT in st.session_state:
        st.session_state[_PICKER] = st.session_state.pop(_NEXT)
    address.restore(_PICKER, "text_id", {str(text.id): text.id for text in stored})
    with controls:
        text = text_picker(_PICKER)
    if text is not None:
        address.remember("text_id", str(text.id))
        _show_facts_and_actions(store, text)
    return text


def _show_facts_and_actions(store: TextStore, text: StoredText) -> None:
    facts = [
        tn("{count:,} line", "{count:,} lines", text.lines),
        tn("{count:,} character", "{count:,} characters", text.characters),
    ]
    if text.is_segmented:
        facts.append(t("its own words are the row \\[imported\\]"))
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption(" · ".join(facts))
        st.button(
            t("Add a text"),
            type="tertiary",
            icon=":material/add:",
            on_click=_set_adding,
            args=[True],
        )
        if st.button(t("Rename"), type="tertiary", icon=":material/edit:"):
            st.dialog(t("Rename this text"))(_rename)(store, text)
        if st.button(t("Delete"), type="tertiary", icon=":material/delete:"):
            st.dialog(t("Delete this text?"))(_delete)(store, text)


def _set_adding(is_adding: bool) -> None:
    st.session_state[_ADDING] = is_adding


def _add_form(store: TextStore, *, can_go_back: bool) -> None:
    st.write(
        t(
            "Bring a text to see where the criteria disagree on it, how its word counts change "
            "with the criterion, and which of its terms belong in a dictionary. It stays on this "
            "server until you delete it."
        )
    )
    # New keys for each text, so that the next form starts empty.
    form = f"{_FORM}_{st.session_state.setdefault(_FORM, 0)}"
    documents = upload_documents(form, paste=True)
    records = [record for document in documents for record in document.records]
    proposal = store.unused_name(PurePath(documents[0].name).stem) if documents else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            t("Name"), placeholder=proposal, max_chars=LONGEST_NAME, key=f"{form}_name", width=360
        )
        # Never disabled: pasted text arrives only with the click that leaves its field.
        is_saving = st.button(t("Save the text"), type="primary")
        if can_go_back:
            st.button(t("Back"), on_click=_set_adding, args=[False])
    if is_saving:
        with show_errors(), st.spinner(t("Saving…")):
            st.session_state[_NEXT] = store.add(name.strip() or proposal, records).id
            st.session_state.pop(f"{form}-sources", None)  # the files' bytes
            st.session_state[_FORM] += 1
            _set_adding(False)
            st.rerun()


def _rename(store: TextStore, text: StoredText) -> None:
    with st.form("corpus_rename", border=False):
        name = st.text_input(t("Name"), text.name, max_chars=LONGEST_NAME)
        if st.form_submit_button(t("Save the name"), type="primary"):
            with show_errors():
                store.rename(text.id, name)
                st.rerun()


def _delete(store: TextStore, text: StoredText) -> None:
    st.write(t("{name} and its analyses will be gone for good.", name=escape(text.name)))
    if st.button(t("Delete for good"), type="primary"):
        store.delete(text.id)
        jobs.board.forget(lambda key: isinstance(key, tuple) and text.identity in key)
        st.rerun()
