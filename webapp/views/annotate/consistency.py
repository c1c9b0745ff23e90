"""Strings that an annotator has cut in two ways, and her corrections that recur."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from cijie.core.annotation.consistency import (
    Inconsistency,
    find_inconsistencies,
    repeated_corrections,
)
from cijie.core.annotation.work import Annotation
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.text.cuts import Cuts
from cijie.webapp.address import go
from cijie.webapp.components.editor.numbering import sentence_numbers
from cijie.webapp.components.prompts import confirm
from cijie.webapp.dictionaries import KIND_LABELS, entry_adder, way_back
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, notify
from cijie.webapp.state import workspace
from cijie.webapp.views.annotate import auditing, history
from cijie.webapp.views.annotate.labels import context, parted
from cijie.workbench import annotations, dictionaries
from cijie.workbench.dictionaries import Change
from cijie.workbench.projects import Annotator, Project

_MOST_OFFERED = 20


def render(_project: Project, annotator: Annotator) -> None:
    saved = annotations.saved(workspace(), annotator)
    st.subheader(t("The same string, cut in two ways"), anchor=False)
    found = {item.string: item for item in find_inconsistencies(saved.values())}
    if found:
        titles = {string: _title(item) for string, item in found.items()}
        label = tn("{count} string", "{count} strings", len(found))
        chosen = st.selectbox(label, found, format_func=titles.__getitem__)
        _inconsistency(annotator, found[chosen], saved)
    else:
        st.info(t("No string is cut in two ways in the sentences that you have finished."))
    if recuts := annotations.recuts(workspace(), annotator):
        with st.expander(t("Your recuts")):
            history.render(recuts)
    auditing.render(annotator, saved.values())
    st.subheader(t("Repeated corrections"), anchor=False)
    _corrections(list(saved.values()))


def _title(item: Inconsistency) -> str:
    return "   /   ".join(
        f"{parted(item.words(cuts))} ({len(places)})" for cuts, places in item.readings.items()
    )


def _inconsistency(annotator: Annotator, item: Inconsistency, saved: dict[int, Annotation]) -> None:
    numbers = sentence_numbers(annotator)
    rows = []
    for cuts, places in item.readings.items():
        for annotation, span in places:
            before, after = context(annotation.start.text, span)
            rows.append((numbers[annotation.line], before, parted(item.words(cuts)), after))
    before_title = t("Before it")
    table = pd.DataFrame(rows, columns=[t("Sentence"), before_title, t("Your cut"), t("After it")])
    key = f"occurrences-{annotator.id}-{item.string}"

    def open_in_editor() -> None:
        for row in st.session_state[key]["selection"]["rows"]:
            go(section="edit", sentence=rows[row][0])

    st.dataframe(
        table,
        hide_index=True,
        column_config={before_title: st.column_config.TextColumn(alignment="right")},
        key=key,
        on_select=open_in_editor,
        selection_mode="single-row",
        alt=t("Each occurrence in its context"),
    )
    st.caption(t("Both cuts may be right in their contexts. Select a row to edit that sentence."))
    with st.container(horizontal=True):
        for cuts in item.readings:
            words = escape(parted(item.words(cuts)))
            if st.button(t("Apply {words} to all", words=words), key=f"{key}-{cuts}"):
                consequence = tn(
                    "{count} occurrence will be recut as {words}.",
                    "{count} occurrences will be recut as {words}.",
                    len(item.others(cuts)),
                    words=words,
                )
                recut = partial(_recut, annotator, item, cuts)
                confirm(t("Apply to all?"), consequence, t("Recut them"), recut)


def _recut(annotator: Annotator, item: Inconsistency, reading: Cuts) -> None:
    history.announce(annotations.recut(workspace(), annotator, item, reading))


def _corrections(saved: list[Annotation]) -> None:
    in_use, add = dictionaries.in_memory(workspace()), entry_adder()
    corrections = [
        correction
        for correction in repeated_corrections(saved)
        if not any(correction.entry.surface in dictionary for dictionary in in_use)
    ]
    if not corrections:
        st.info(t("A correction that you make twice is offered here as a dictionary entry."))
        return
    st.caption(
        t("An entry steers later cuts on every page. It changes no sentence of this project.")
    )
    for entry, times in corrections[:_MOST_OFFERED]:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(parted(entry.parts), width=200)
            st.caption(t("{count} times", count=times), width=90)
            for kind in [Kind.SPLIT] if entry.kind is Kind.SPLIT else [Kind.SUGGEST, Kind.FORCE]:
                key, wanted = f"offer-{kind}-{entry.text}", replace(entry, kind=kind)
                st.button(t(KIND_LABELS[kind]), key=key, on_click=_add, args=(add, wanted))


@noticing_errors()
def _add(add: Callable[[Entry], Change | None], entry: Entry) -> None:
    change = add(entry)
    notify(
        t("{entry} is now in your dictionary.", entry=entry.text),
        way_back(change) if change else None,
    )
