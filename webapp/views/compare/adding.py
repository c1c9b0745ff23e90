"""Rows that the visitor adds: another segmenter, pasted words, the finest and the coarsest cut."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st

from cijie.core.errors import CijieError
from cijie.core.formats.reading import read_document
from cijie.core.formats.records import ReadOptions, Record
from cijie.core.names import unused_name
from cijie.core.outside.added import AddedRows, NamedWords, free_row_name
from cijie.core.outside.aligned import align_row
from cijie.core.outside.answers import words_in_answer
from cijie.webapp.address import LONGEST_VALUE
from cijie.webapp.components.row_choice import LONGEST_ROW_NAME, offered_rows, row_switches
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_errors
from cijie.webapp.views.compare.settings import Settings, change

_POPOVER, _FORM = "compare_add_row", "compare_row_form"


def added_rows(chosen: Settings, criteria: Sequence[str]) -> AddedRows:
    """A link may name a peer that is not installed here, and pasted words fit only their text."""
    keywords = offered_rows(chosen.rows)
    given: list[NamedWords] = []
    for name, words in chosen.pasted:
        taken = [*criteria, *keywords, *(other.name for other in given)]
        try:
            given.append(_fitting(name, words, chosen.text, taken))
        except CijieError:
            continue
    return AddedRows.of(keywords, given)


def show_left_out(chosen: Settings, added: AddedRows) -> None:
    if hidden := [name for name, _ in chosen.pasted if name not in added.names]:
        names = escape(", ".join(hidden))
        st.caption(
            t("Not shown, since it does not fit this text or these rows: {names}.", names=names)
        )
    if long := [name for name, words in chosen.pasted if len(words) > LONGEST_VALUE]:
        names = escape(", ".join(long))
        st.caption(t("Too long for the link, and so lost on a reload: {names}.", names=names))


def row_adder(chosen: Settings, criteria: Sequence[str]) -> None:
    is_done = st.session_state.pop(f"{_POPOVER}_done", False)
    if is_done:
        st.session_state[_POPOVER] = False
    popover = st.popover(t("Add a row"), type="tertiary", key=_POPOVER, on_change="rerun")
    if not popover.open:
        return
    with popover, st.container(width=420):
        row_switches(chosen.rows, lambda names: change(rows=tuple(names)))
        for name, _ in chosen.pasted:
            others = tuple(row for row in chosen.pasted if row[0] != name)
            st.button(
                t("Remove {name}", name=escape(name)),
                type="tertiary",
                icon=":material/close:",
                key=f"compare_remove_{name}",
                on_click=change,
                kwargs={"pasted": others},
            )
        with show_errors():
            _paste_form(chosen, [*criteria, *offered_rows(chosen.rows)])


def _paste_form(chosen: Settings, taken: Sequence[str]) -> None:
    with st.form(_FORM, border=False):
        answer = st.text_area(
            t("Words of a colleague, an LLM or any tool"),
            placeholder=t("With spaces, slashes or bars between them"),
        )
        file = st.file_uploader(t("Or a file"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.text_input(t("Name"), placeholder="LLM", max_chars=LONGEST_ROW_NAME)
            if not st.form_submit_button(t("Add the row"), type="primary"):
                return
    if file:
        options = ReadOptions(may_be_uncut=True)
        records = read_document(file.name, file.getvalue(), options, words=True).records
        answer = "\n".join(str(record.segmentation) for record in records)
    if not answer.strip():
        raise CijieError("Paste the words, or choose a file.")
    pasted = dict(chosen.pasted)
    proposal = PurePath(file.name).stem if file else "LLM"
    name = name.strip() or unused_name(proposal, [*taken, *pasted])
    words = words_in_answer(answer, chosen.text)
    # Words under a name that she has pasted before take the place of the old.
    others = [*taken, *(other for other in pasted if other != name)]
    pasted[_fitting(name, words, chosen.text, others).name] = words
    change(pasted=tuple(pasted.items()))
    st.session_state[f"{_POPOVER}_done"] = True
    st.rerun()


def _fitting(name: str, words: str, text: str, taken: Sequence[str]) -> NamedWords:
    given = NamedWords(free_row_name(name, taken), [Record(words, name, 1)])
    align_row(name, [Record(text, t("Chinese text"), 1)], given.records)
    return given
