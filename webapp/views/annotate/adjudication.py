"""The queue of disputed spans."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from cijie.core.annotation.adjudication import Dispute
from cijie.core.annotation.work import SentenceStatus
from cijie.core.text.cuts import Cuts
from cijie.webapp.address import go
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.editor.recut import show_dispute
from cijie.webapp.i18n import t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import roles_in, workspace
from cijie.webapp.views.annotate.gold import ADJUDICATED
from cijie.webapp.views.annotate.labels import parted
from cijie.workbench import gold
from cijie.workbench.projects import Annotator, Project
from cijie.workbench.roles import Role

_SKIPPED = "annotate-skipped"


def render(project: Project, annotator: Annotator | None) -> None:
    if len(project.annotators) < 2:
        st.info(t("With one annotator there is nothing to adjudicate: her work is the gold."))
        return
    found = gold.disputes(workspace(), project, annotator)
    skipped: list[str] = st.session_state.setdefault(_SKIPPED, [])
    turns = {key: turn for turn, key in enumerate(skipped)}
    queue, ruled = sorted(found.open, key=lambda d: turns.get(d.key, -1)), found.ruled

    st.caption(
        t(
            "Open disputes: {open} · Ruled on: {ruled} · Gold sentences: {gold} · "
            "Waiting for a second annotator: {waiting}",
            open=len(queue),
            ruled=len(ruled),
            gold=found.gold_sentences,
            waiting=found.waiting,
        )
    )
    may_rule = roles_in(project).has(Role.ADJUDICATOR)
    if queue:
        _dispute(project, queue[0], may_rule)
    elif ruled:
        st.success(t("Every dispute is ruled on. The result is under Gold and files."))
        go(download=ADJUDICATED)
    else:
        st.info(t("No dispute so far. They arise in sentences that two annotators have finished."))
    with st.container(horizontal=True):
        if len(queue) > 1:
            st.button(t("Later"), on_click=skipped.append, args=(queue[0].key,))
        if ruled and may_rule:
            undo = partial(_reopen, project, *ruled[0])
            st.button(t("Undo the last ruling"), key=f"reopen-{ruled[0][0].key}", on_click=undo)
    if ruled:
        _rulings(project, ruled, found.judges, may_rule)


@noticing_errors()
def _reopen(project: Project, dispute: Dispute, ruling: Cuts) -> None:
    gold.reopen(workspace(), project, dispute, ruling)


def _dispute(project: Project, dispute: Dispute, may_rule: bool) -> None:
    def rule(cuts: Sequence[int]) -> None:
        with noticing_errors():
            gold.rule(workspace(), project, dispute, cuts)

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
    if may_rule:
        show_dispute(dispute, key=f"dispute-{project.token}", on_ruling=rule)
        return
    for reading in _readings(dispute):
        st.text(reading)
    st.caption(t("An adjudicator will rule on it."))


def _readings(dispute: Dispute) -> list[str]:
    return [
        f"{', '.join(names)}: {parted(dispute.words(cuts))}"
        for cuts, names in dispute.readings.items()
    ]


def _rulings(
    project: Project,
    ruled: Sequence[tuple[Dispute, Cuts]],
    judges: Mapping[str, str],
    may_rule: bool,
) -> None:
    rows = [
        (dispute.line, parted(dispute.words(ruling)), "; ".join(_readings(dispute)))
        for dispute, ruling in ruled
    ]
    table = pd.DataFrame(rows, columns=[t("Line"), t("Ruling"), t("Originals")])
    if judges:
        table[t("Ruled by")] = [judges.get(dispute.key, "") for dispute, _ in ruled]
    st.subheader(tn("{count} ruling", "{count} rulings", len(ruled)), anchor=False)
    chosen = st.dataframe(
        table,
        hide_index=True,
        on_select="rerun",
        selection_mode="single-row",
        key=f"rulings-{project.token}-{len(ruled)}-{ruled[0][0].key}",
        alt=t("Rulings, the latest first"),
    ).selection.rows
    selected = (project, *ruled[chosen[0]]) if chosen else None
    if may_rule:
        st.button(
            t("Reopen the selected ruling"), on_click=_reopen, args=selected, disabled=not chosen
        )
    table_downloads(table, stem="rulings", key="annotate-rulings")
