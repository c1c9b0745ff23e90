"""Starting an analysis in the background, and finding it again."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from cijie.webapp.address import switch
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.model_choice import pick_model, show_estimate
from cijie.webapp.i18n import t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import show_errors
from cijie.webapp.state import engine, workspace
from cijie.webapp.views.corpus.rows import choose_rows
from cijie.workbench import texts
from cijie.workbench.analyses import AnalysedText, reopen_analysis, start_analysis
from cijie.workbench.jobs import Job
from cijie.workbench.texts import StoredText

_AT_ONCE_SECONDS = 0.5  # in which most kept analyses open, and need no progress bar


def render(text: StoredText, controls: DeltaGenerator) -> AnalysedText | None:
    model = pick_model(controls)
    with controls:
        with_dictionaries = switch(t("Use my dictionaries"), "dictionaries", default=True)
        rows = choose_rows(text)
    current = engine(with_dictionaries, model)
    # Versions stay out of the key: adding a candidate term must not take the table away.
    key = ("analysis", text.identity, model, with_dictionaries, *rows.key)
    job: Job[AnalysedText] | None = workspace().find_job(key)
    stopped = None
    if not (job and (job.is_active or job.result)):
        # An attempt that came to nothing does not hide the analysis before it.
        stopped, job = job, reopen_analysis(workspace(), key, text, current)
        if job:
            job.wait(_AT_ONCE_SECONDS)
    run = job.result if job else None
    is_stale = run is not None and run.is_stale(current)
    # Always drawn, so that a note that appears does not move the tables and reset their scroll.
    notice = st.container()
    if not (job and job.is_active) and (run is None or is_stale or stopped):
        with notice:
            lines = partial(texts.lines, workspace(), text)
            show_estimate(current, text.identity, lines, text.characters)
        if controls.button(t("Analyse again") if run else t("Analyse"), type="primary"):
            with show_errors():
                start_analysis(workspace(), key, text, current, rows)
                st.rerun()
    if run:
        notice.caption(_describe(run, is_stale))
    label = t("Analysing {name}", name=text.name)
    if stopped:
        with notice:
            watch_job(stopped, label)
    elif job is None:
        st.info(t("Analyse runs every criterion over the text. You can leave the page meanwhile."))
    run = watch_job(job, label) if job else None
    return run and replace(run, text=text)  # it may have been renamed since


def _describe(run: AnalysedText, is_stale: bool) -> str:
    made_by = t(
        "Model: {model}. Dictionaries: {dictionaries}.",
        model=escape(run.provenance.model),
        dictionaries=escape(", ".join(run.provenance.dictionaries) or t("none")),
    )
    stale = t("The dictionaries or the criteria have changed since this analysis.")
    return f"{made_by} **{stale}**" if is_stale else made_by
