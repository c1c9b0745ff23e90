"""Choosing, adding, renaming and deleting stored texts."""

from functools import partial
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.core.names import LONGEST_NAME, unused_name
from cijie.webapp.address import go
from cijie.webapp.components.prompts import confirm
from cijie.webapp.components.sharing import sharing_switch
from cijie.webapp.components.text_picker import text_picker
from cijie.webapp.components.upload import upload_documents
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_errors, show_notice
from cijie.webapp.state import workspace
from cijie.workbench import texts
from cijie.workbench.texts import StoredText

_ADDING, _FORM = "corpus_adding", "corpus_form"


def render(controls: DeltaGenerator) -> StoredText | None:
    """The chosen text, or None while one is being added."""
    stored = texts.listed(workspace())
    is_adding = not stored or st.session_state.get(_ADDING)
    with st.container():
        text = None if is_adding and stored else text_picker(controls)
        show_notice()
    if is_adding:
        _add_form([text.name for text in stored])
    elif text:
        _show_facts_and_actions(text)
    return text


def _show_facts_and_actions(text: StoredText) -> None:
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
        sharing_switch(f"text-{text.id}", text.ownership, partial(texts.share, workspace(), text))
        if not workspace().person.manages(text.ownership):
            return
        if st.button(t("Rename"), type="tertiary", icon=":material/edit:"):
            st.dialog(t("Rename this text"))(_rename)(text)
        if st.button(t("Delete"), type="tertiary", icon=":material/delete:"):
            warning = t("{name} and its analyses will be gone for good.", name=escape(text.name))
            confirm(t("Delete this text?"), warning, t("Delete for good"), partial(_delete, text))


def _set_adding(is_adding: bool) -> None:
    st.session_state[_ADDING] = is_adding


def _add_form(taken: list[str]) -> None:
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
    proposal = unused_name(PurePath(documents[0].name).stem, taken) if documents else ""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            t("Name"), placeholder=proposal, max_chars=LONGEST_NAME, key=f"{form}_name", width=360
        )
        # Never disabled: pasted text arrives only with the click that leaves its field.
        is_saving = st.button(t("Save the text"), type="primary")
        if taken:
            st.button(t("Back"), on_click=_set_adding, args=[False])
    if is_saving:
        with show_errors(), st.spinner(t("Saving…")):
            go(text_id=texts.add(workspace(), name.strip() or proposal, records).id)
            st.session_state.pop(f"{form}-sources", None)  # the files' bytes
            st.session_state[_FORM] += 1
            _set_adding(False)
            st.rerun()


def _rename(text: StoredText) -> None:
    with st.form("corpus_rename", border=False):
        name = st.text_input(t("Name"), text.name, max_chars=LONGEST_NAME)
        if st.form_submit_button(t("Save the name"), type="primary"):
            with show_errors():
                texts.rename(workspace(), text, name)
                st.rerun()


def _delete(text: StoredText) -> None:
    texts.delete(workspace(), text)
    go(text_id=None)
