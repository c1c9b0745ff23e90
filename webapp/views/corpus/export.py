"""The segmented text as a file for another tool, made in the background."""

import streamlit as st

from cijie.core.comparison.export import Package
from cijie.core.criteria import UNC
from cijie.core.formats.records import Output
from cijie.core.rows import IMPORTED
from cijie.webapp.address import choose, choose_criteria, place, switch
from cijie.webapp.components.downloads import OUTPUT_LABELS, download_button
from cijie.webapp.components.job_progress import watch_job
from cijie.webapp.components.upload import show_notices
from cijie.webapp.i18n import mark, t, titles
from cijie.webapp.state import workspace
from cijie.workbench.analyses import AnalysedText, start_export
from cijie.workbench.jobs import Job

_ABOUT = {
    Output.TEXT: mark("Words with spaces between them. Several criteria stand side by side."),
    Output.JSONL: mark("Loses nothing: the text, its file, line and columns, and every span."),
    Output.CONLLU: mark("A sentence for each line and criterion, with file and line as comments."),
    Output.CONLLU_HEADS: mark("Every word hangs from the first, since UD's scorer needs a tree."),
    Output.VERTICAL: mark("A token to a line, with file, line and columns as attributes."),
    Output.ANTCONC: mark("A folder for each criterion, and in it a file for each of your files."),
    Output.CSV: mark("File, line and text, a column for each criterion, then your own columns."),
    Output.XLSX: mark("File, line and text, a column for each criterion, then your own columns."),
}


def render(run: AnalysedText) -> None:
    choices = list(dict.fromkeys([*run.analysis.criteria, *[IMPORTED] * run.has_imported_words]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        output = choose(st.selectbox, t("Format"), titles(OUTPUT_LABELS), "format", width=240)
        place().setdefault("export", UNC)
        criteria = choose_criteria(t("Criteria"), choices, "export", placeholder=t("All criteria"))
        with_grades = output.holds_grades and switch(t("With grades"), "grades")
    criteria = criteria or list(run.analysis.criteria)
    st.caption(t(_ABOUT[output]))
    if IMPORTED in criteria and not run.text.is_segmented:
        st.info(t("Only some lines came segmented. With \\[imported\\], only they are exported."))

    key = ("export", run.text.identity, run.id, output, tuple(criteria), with_grades)
    job: Job[Package] | None = workspace().find_job(key)
    is_wanted = job is None or not (job.is_active or job.result)
    if is_wanted and st.button(t("Make the file"), type="primary"):
        start_export(workspace(), key, run, output, criteria, with_grades=with_grades)
        st.rerun()
    if job and (made := watch_job(job, t("Making the file"))):
        show_notices(made.notices)
        size = f"{max(len(made.data) / 1e6, 0.1):,.1f}"
        download_button(
            t("Download ({size} MB)", size=size),
            lambda: made.data,
            stem=run.text.name,
            suffix=made.suffix,
            key="corpus_download",
        )
