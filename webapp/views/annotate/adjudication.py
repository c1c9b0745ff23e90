"""The queue of disputed spans. A ruling is stored beside the annotators' work, never in it."""

from collections.abc import Mapping, Sequence

import pandas as pd
import streamlit as st

from cijie.core.annotation.adjudication import Dispute, adjudicate
from cijie.core.annotation.work import SentenceStatus
from cijie.core.text.cuts import Cuts
from cijie.db.annotations import AnnotationStore
from cijie.db.projects import Annotator, Project
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.editor.recut import show_dispute
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.state import database
from cijie.webapp.views.annotate.labels import parted
from cijie.webapp.views.annotate.place import noticing_errors

_SKIPPED = "annotate-skipped"


def render(project: Project, annotator: Annotator | None) -> None:
    if len(project.annotators) < 2:
        st.info(t("With one annotator there is nothing to adjudicate: her work is the gold."))
        return
    store = AnnotationStore(database())
    rulings = store.rulings(project.id)
    result = adjudicate(store.work(project.id), rulings)
    # A third annotator stays blind to the sentences that she has yet to do.
    visible = [d for d in result.disputes if annotator is None or annotator.name in d.versions]
    skipped: list[str] = st.session_state.setdefault(_SKIPPED, [])
    turns = {key: turn for turn, key in enumerate(skipped)}
    queue = sorted((d for d in visible if d.key not in rulings), key=lambda d: turns.get(d.key, -1))
    by_key = {dispute.key: dispute for dispute in visible}
    ruled = [by_key[key] for key in reversed(rulings) if key in by_key]

    st.caption(
        t(
            "Open disputes: {open} · Ruled on: {ruled} · Gold sentences: {gold} · "
            "Waiting for a second annotator: {waiting}",
            open=len(queue),
            ruled=len(ruled),
            gold=len(result.gold),
            waiting=result.waiting,
        )
    )
    if queue:
        _dispute(store, project, queue[0])
    elif ruled:
        st.success(t("Every dispute is ruled on. The result is under Gold and files."))
    else:
        st.info(t("No dispute so far. They arise in sentences that two annotators have finished."))
    with st.container(horizontal=True):
        if len(queue) > 1:
            st.button(t("Later"), on_click=skipped.append, args=(queue[0].key,))
        if ruled:
            st.button(t("Undo the last ruling"), on_click=store.reopen, args=(project.id, ruled[0]))
    if ruled:
        _rulings(store, project, ruled, rulings)


def _dispute(store: AnnotationStore, project: Project, dispute: Dispute) -> None:
    def rule(cuts: Sequence[int]) -> None:
        with noticing_errors():
            store.rule(project.id, dispute, cuts)

    start, end = dispute.span
    before, disputed, after = dispute.text[:start], dispute.text[start:end], dispute.text[end:]
    with st.container():
        st.markdown(
            f"{t('Line {line}', line=dispute.line)} · "
            f"{escape(before)}:primary[【{escape(disputed)}】]{escape(after)}"
        )
        for name, annotation in dispute.versions.items():
            remarks = [t("Unsure")] * (annotation.status is SentenceStatus.UNSURE) + [
                annotation.note
            ]
            if any(remarks):
                st.caption(escape(f"{name}: {' · '.join(filter(None, remarks))}"))
    show_dispute(dispute, key=f"dispute-{project.token}", on_ruling=rule)


def _rulings(
    store: AnnotationStore, project: Project, ruled: Sequence[Dispute], rulings: Mapping[str, Cuts]
) -> None:
    rows = [
        (
            dispute.line,
            parted(dispute.words(rulings[dispute.key])),
            "; ".join(
                f"{', '.join(names)}: {parted(dispute.words(cuts))}"
                for cuts, names in dispute.readings.items()
            ),
        )
        for dispute in ruled
    ]
    table = pd.DataFrame(rows, columns=[t("Line"), t("Ruling"), t("Originals")])
    st.subheader(tn("{count} ruling", "{count} rulings", len(ruled)), anchor=False)
    chosen = st.dataframe(
        table,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
        key=f"rulings-{project.token}-{len(ruled)}-{ruled[0].key}",
        alt=t("Rulings, the latest first"),
    ).selection.rows
    if st.button(t("Reopen the selected ruling"), disabled=not chosen):
        store.reopen(project.id, ruled[chosen[0]])
        st.rerun()
    table_downloads(table, stem="rulings", key="annotate-rulings")
