"""Strings that an annotator has cut in two ways, and her corrections that recur."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from cijie.core.annotation.consistency import (
    Inconsistency,
    apply_reading,
    find_inconsistencies,
    repeated_corrections,
)
from cijie.core.annotation.work import Annotation
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.text.cuts import Cuts
from cijie.db.annotations import AnnotationStore
from cijie.db.projects import Annotator, Project
from cijie.webapp.dictionaries import KIND_LABELS, active_dictionaries, add_entry
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.state import database
from cijie.webapp.views.annotate.labels import context, parted
from cijie.webapp.views.annotate.place import go, noticing_errors, notify

_MOST_OFFERED = 20


def render(project: Project, annotator: Annotator) -> None:
    saved = AnnotationStore(database()).saved(annotator)
    st.subheader(t("The same string, cut in two ways"), anchor=False)
    _undo_button(project, annotator)
    found = {item.string: item for item in find_inconsistencies(saved.values())}
    if found:
        titles = {string: _title(item) for string, item in found.items()}
        label = tn("{count} string", "{count} strings", len(found))
        chosen = st.selectbox(label, found, format_func=titles.__getitem__)
        _inconsistency(project, annotator, found[chosen], saved)
    else:
        st.info(t("No string is cut in two ways in the sentences that you have finished."))
    st.subheader(t("Repeated corrections"), anchor=False)
    _corrections(list(saved.values()))


def _title(item: Inconsistency) -> str:
    return "   /   ".join(
        f"{parted(item.words(cuts))} ({len(places)})" for cuts, places in item.readings.items()
    )


def _inconsistency(
    project: Project, annotator: Annotator, item: Inconsistency, saved: dict[int, Annotation]
) -> None:
    positions = {annotation.line: position for position, annotation in saved.items()}
    rows = []
    for cuts, places in item.readings.items():
        for annotation, span in places:
            before, after = context(annotation.start.text, span)
            rows.append((positions[annotation.line] + 1, before, parted(item.words(cuts)), after))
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
                st.dialog(t("Apply to all?"))(_confirm)(project, annotator, item, cuts)


def _confirm(project: Project, annotator: Annotator, item: Inconsistency, reading: Cuts) -> None:
    others = item.others(reading)
    st.write(
        tn(
            "{count} occurrence will be recut as {words}.",
            "{count} occurrences will be recut as {words}.",
            len(others),
            words=escape(parted(item.words(reading))),
        )
    )
    with st.container(horizontal=True):
        if st.button(t("Recut them"), type="primary"):
            with noticing_errors():
                changed = apply_reading(reading, others)
                revised = AnnotationStore(database()).revise(annotator, changed)
                before = {place.annotation.line: place.annotation for place in others}
                undoing = [replace(before[new.line], revision=new.revision) for new in revised]
                st.session_state[_undo_key(project, annotator)] = undoing
                notify(
                    tn("{count} sentence was recut.", "{count} sentences were recut.", len(changed))
                )
            st.rerun()
        if st.button(t("Cancel")):
            st.rerun()


def _undo_key(project: Project, annotator: Annotator) -> str:
    return f"annotate-undo-{project.token}-{annotator.id}"


def _undo_button(project: Project, annotator: Annotator) -> None:
    key = _undo_key(project, annotator)

    def undo() -> None:
        with noticing_errors():
            AnnotationStore(database()).revise(annotator, st.session_state.pop(key, []))

    if key in st.session_state:
        st.button(t("Undo the last recut"), on_click=undo)


def _corrections(annotations: list[Annotation]) -> None:
    dictionaries = active_dictionaries()
    corrections = [
        correction
        for correction in repeated_corrections(annotations)
        if not any(correction.entry.surface in dictionary for dictionary in dictionaries)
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
                st.button(t(KIND_LABELS[kind]), key=key, on_click=_add, args=(wanted,))


def _add(entry: Entry) -> None:
    with noticing_errors():
        add_entry(entry)
        notify(t("{entry} is now in your dictionary.", entry=entry.text))
