"""Learns a criterion from a gold set, and lists the ones learned so far."""

import shlex
from functools import partial
from pathlib import Path

import streamlit as st

from cijie.core.criteria import label
from cijie.core.models.own.criterion import LONGEST_NAME
from cijie.webapp.address import go, place
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.prompts import confirm
from cijie.webapp.i18n import error_text, t, tn
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors, show_errors
from cijie.webapp.state import compare_link, workspace
from cijie.webapp.views.annotate.gold import choose_gold
from cijie.workbench import criteria
from cijie.workbench.gold import Gold
from cijie.workbench.projects import Annotator, Project


def render(project: Project, annotator: Annotator | None) -> None:
    st.subheader(t("A criterion of my own"), anchor=False)
    st.caption(
        t(
            "It is learned from your gold on top of lstm, and becomes a row of its own on every "
            "page. The built-in rows do not change. A few hundred sentences work well."
        )
    )
    gold = choose_gold(project, annotator)
    working, damaged = criteria.listed(workspace())
    with show_errors():
        _learning(gold, {stored.folder: stored.checksum for stored in working})
    for stored in working:
        with st.container(border=True):
            _describe(stored, gold)
    for folder, error in damaged.items():
        st.error(escape(error_text(error)))
        remove = noticing_errors()(partial(criteria.delete, workspace(), folder))
        st.button(t("Delete"), key=f"delete-criterion-{folder.name}", on_click=remove)


def _learning(gold: Gold, checksums: dict[Path, str]) -> None:
    learning, sentences = place().get("learning"), gold.sentences
    job = criteria.find_learning(workspace(), learning) if learning else None
    is_running, warned_of = bool(job and job.is_active), None

    @noticing_errors()
    def start() -> None:
        name = st.session_state["criterion-name"].strip()
        criteria.start_learning(workspace(), sentences, name, warned_of)
        go(learning=name)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(t("Its name"), "MINE", LONGEST_NAME, "criterion-name", width=240)
        st.button(
            tn("Learn from {count:,} sentence", "Learn from {count:,} sentences", len(sentences)),
            type="primary",
            disabled=is_running,
            on_click=start,
        )
    if not is_running and (warned_of := checksums.get(criteria.folder_for(name.strip()))):
        st.caption(t("Learning again under this name replaces {name}.", name=escape(name)))
    if job:
        watch_job(job, t("Learning"))


def _describe(stored: criteria.StoredCriterion, gold: Gold) -> None:
    report, name = stored.report, stored.criterion.name
    best = label(report.best_built_in)
    st.markdown(f"**{escape(name)}**")
    own, built_in = st.columns(2)
    own.metric(t("Held-out word F1"), f"{report.f1.value:.1%}")
    built_in.metric(t("Best built-in row: {row}", row=best), f"{report.built_in_f1.value:.1%}")
    gain, low, high = (f"{100 * value:+.1f}" for value in report.gain)
    figures = {"row": best, "gain": gain, "low": low, "high": high}
    if report.is_better:
        st.success(t("Better than {row}: {gain} points (95% interval {low} to {high}).", **figures))
    else:
        st.warning(
            t(
                "No better than {row}: {gain} points (95% interval {low} to {high}). "
                "Use {row}, or annotate more.",
                **figures,
            )
        )
    st.caption(
        t(
            "Measured on {count:,} gold sentences in {folds} folds, each cut by a criterion that "
            "had not seen it.",
            count=report.sentences,
            folds=report.folds,
        )
    )
    command = f"cijie segment --model {shlex.quote(str(stored.folder))} --criterion {name}"
    st.code(command, language=None, wrap_lines=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(t("Delete"), key=f"delete-criterion-{stored.folder.name}"):
            warning = t("The criterion {name} will be deleted. Its gold stays.", name=escape(name))
            delete = partial(criteria.delete, workspace(), stored.folder, stored.checksum)
            confirm(t("Delete for good?"), warning, t("Delete"), delete)
        if gold.sentences:
            link = compare_link(gold.sentences[0].text, reference=name)
            st.markdown(f"[{t('See it beside the other criteria')}]({link})")
