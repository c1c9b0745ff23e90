"""Adding rows to a text: peers, the finest and coarsest cut, and others' words for it."""

from collections.abc import Sequence

import streamlit as st

from cijie.core.errors import CijieError
from cijie.core.outside.added import free_row_name, proposed_row_name
from cijie.webapp.address import go, place
from cijie.webapp.components.row_choice import LONGEST_ROW_NAME, offered_rows, row_switches
from cijie.webapp.components.text_changes import show_changes, show_closest
from cijie.webapp.components.upload import show_notices, upload_documents
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_errors
from cijie.webapp.state import active_model, workspace
from cijie.workbench import outside_rows, texts
from cijie.workbench.analyses import AnalysedText
from cijie.workbench.outside_rows import RowChoice
from cijie.workbench.texts import StoredText

_FORM = "corpus_row_form"


def choose_rows(text: StoredText) -> RowChoice:
    """The place holds each row of words as `row.TEXT.NAME`, with the text that stores them."""
    others = {str(other.id): other for other in texts.listed(workspace()) if other.id != text.id}
    prefix = f"row.{text.id}."
    asked = {k.removeprefix(prefix): v for k, v in place().items() if k.startswith(prefix)}
    choice = RowChoice(
        tuple(offered_rows(place().get("rows", "").split(","))),
        tuple((name, others[number]) for name, number in asked.items() if number in others),
    )
    names = escape(", ".join([*choice.keywords, *asked]))
    title = t("Added: {names}", names=names) if names else t("Add a row")
    with st.popover(title, type="tertiary", key="corpus_add_row"), st.container(width=420):
        row_switches(choice.keywords, lambda chosen: go(rows=",".join(chosen) or None))
        listed = st.container()
        for name, number in asked.items():
            listed.button(
                t("Remove {name}", name=escape(name)),
                type="tertiary",
                icon=":material/close:",
                key=f"corpus_remove_{name}",
                on_click=go,
                kwargs={prefix + name: None},
            )
            if number not in others:
                listed.caption(
                    t(
                        "{what}: no longer here. It was already deleted or removed.",
                        what=escape(name),
                    )
                )
        _add(text, list(others.values()), [*active_model().criteria, *choice.keywords, *asked])
    return choice


def show_findings(run: AnalysedText) -> None:
    show_closest(run.analysis.closest)
    show_notices(run.analysis.notices)
    for name, changes in run.corpus.added.items():
        show_changes(name, changes)


def _add(text: StoredText, others: Sequence[StoredText], taken: Sequence[str]) -> None:
    st.caption(t("Or give someone's words, with spaces, slashes or bars between them."))
    form = f"{_FORM}_{st.session_state.setdefault(_FORM, 0)}"
    stored = None
    with st.container():  # or the name's field would move, and lose what is being typed
        documents = upload_documents(form, segmented=True, outside=True, multiple=False, paste=True)
        if others and not documents:
            stored = st.selectbox(
                t("Or a stored text"), others, None, lambda text: text.name, placeholder=t("Choose")
            )
    proposal = proposed_row_name(next((x.name for x in [*documents, stored] if x), "LLM"), taken)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            t("Name"), placeholder=proposal, max_chars=LONGEST_ROW_NAME, key=f"{form}_name"
        )
        if not st.button(t("Add the row"), type="primary"):
            return
    with show_errors(), st.spinner(t("Saving…")):
        name = free_row_name(typed.strip() or proposal, taken)
        if documents:
            records = [record for document in documents for record in document.records]
            stored = outside_rows.store(workspace(), text, name, records)
        elif stored is None:
            raise CijieError("Paste the words, or choose a file.")
        go(**{f"row.{text.id}.{name}": stored.id})
        st.session_state.pop(f"{form}-sources", None)  # the file's bytes
        st.session_state[_FORM] += 1
        st.rerun()
