"""An audit of one annotator's own finished sentences."""

from collections.abc import Iterable

import streamlit as st

from cijie.core.annotation.work import Annotation, finished
from cijie.core.gold.audit import audit
from cijie.webapp.address import go
from cijie.webapp.components.editor.numbering import sentence_numbers
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.i18n import t
from cijie.webapp.state import engine, model_choices, workspace
from cijie.webapp.views.gold.findings import show_findings
from cijie.workbench.projects import Annotator


def render(annotator: Annotator, saved: Iterable[Annotation]) -> None:
    """The findings stay while she works through them, less those in lines that she has recut."""
    if not (gold := finished(saved)):
        return

    def open_line(line: int) -> None:
        go(section="edit", sentence=sentence_numbers(annotator).get(line))
        st.rerun()

    st.subheader(t("Likely mistakes"), anchor=False)
    key = ("own audit", annotator.project_token, annotator.id, annotator.name)
    job = workspace().find_job(key)
    if st.button(t("Audit my finished sentences"), disabled=bool(job and job.is_active)):
        quickest = engine(with_dictionaries=False, model=model_choices()[0])
        job = workspace().start_job(
            key, lambda _, report: (gold, audit(gold, quickest, report=report))
        )
        job.wait(1)
    if job and (result := watch_job(job, t("Auditing"))):
        audited, found = result
        current = found.in_lines({line for line in audited if audited[line] == gold.get(line)})
        show_findings(current, audited, open_line, f"own-audit-{id(found)}-{len(current.findings)}")
