"""Finds an uploaded gold's likely mistakes, and gives the file back corrected."""

import streamlit as st

from cijie.core.criteria import UNC, label
from cijie.core.gold.audit import Audit, audit
from cijie.core.gold.files import losses
from cijie.core.gold.review import corrections_to
from cijie.webapp.address import choose, place
from cijie.webapp.components.downloads import table_downloads
from cijie.webapp.components.upload import show_notices
from cijie.webapp.i18n import t
from cijie.webapp.state import active_model
from cijie.webapp.views.gold.findings import show_findings
from cijie.webapp.views.gold.reviewing import Review
from cijie.webapp.views.gold.running import GoldJob, GoldRun

_JOB = GoldJob[Audit]("audit")


def render() -> None:
    if run := _JOB.finished(t("Auditing")):
        _result(run)
    elif not _JOB.is_running:
        _form()


def _form() -> None:
    st.write(
        t(
            "Find a segmented corpus's likely mistakes: the same string cut in two ways, and cuts "
            "that the evidence speaks against."
        )
    )
    if document := _JOB.upload():
        row = st.container(horizontal=True, vertical_alignment="bottom")
        names = {"": t("The closest")} | {name: label(name) for name in active_model().criteria}
        criterion = choose(row.selectbox, t("Its standard"), names, "criterion", width=190)
        _JOB.offer(
            row,
            t("Find mistakes"),
            document,
            lambda gold, engine, report: audit(gold, engine, criterion, report),
            criterion or UNC,
        )


def _result(run: GoldRun[Audit]) -> None:
    review = Review("audit", run, "audit", run.gold, run.result.findings)
    show_findings(run.result, run.gold, review.open_in_editor, f"audit-{place()['audit']}")
    if not run.result.findings:
        return
    table_downloads(run.result.to_frame, stem="audit", key="gold-findings")
    settled, project = review.corrections()
    if settled:
        corrected = run.gold | corrections_to(run.gold, settled, project)
        show_notices(losses(run.file, list(corrected.values())))
        review.download(t("Corrected gold"), corrected)
