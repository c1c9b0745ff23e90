"""The segmented text as a file for another tool, made in the background."""

from collections.abc import Hashable, Sequence

import streamlit as st

from cijie.core.comparison.export import Package, package
from cijie.core.criteria import UNC, label
from cijie.core.formats.records import Output
from cijie.core.progress import Progress
from cijie.core.rows import IMPORTED
from cijie.db.texts import TextStore
from cijie.webapp import jobs
from cijie.webapp.components.downloads import OUTPUT_LABELS, download_button
from cijie.webapp.i18n import mark, t
from cijie.webapp.state import database
from cijie.webapp.views.corpus.running import AnalysedText

_ABOUT = {
    Output.TEXT: mark("Words with spaces between them. Several criteria stand side by side."),
    Output.JSONL: mark("Loses nothing: the text, its file, line and columns, and every span."),
    Output.CONLLU: mark("A sentence for each line and criterion, with file and line as comments."),
    Output.VERTICAL: mark("A token to a line, with file, line and columns as attributes."),
    Output.ANTCONC: mark("A folder for each criterion, and in it a file for each of your files."),
    Output.CSV: mark("File, line and text, a column for each criterion, then your own columns."),
    Output.XLSX: mark("File, line and text, a column for each criterion, then your own columns."),
}


def render(run: AnalysedText) -> None:
    choices = list(dict.fromkeys([*run.analysis.criteria, *[IMPORTED] * run.has_imported_words]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        output = st.selectbox(
            t("Format"),
            OUTPUT_LABELS,
            format_func=_output_name,
            key="corpus_output",
            persist_state="session",
            width=240,
        )
        criteria = st.multiselect(
            t("Criteria"),
            choices,
            default=[UNC],
            format_func=label,
            placeholder=t("All criteria"),
            key=f"corpus_exported_{run.text.id}",
            persist_state="session",
        ) or list(run.analysis.criteria)
    st.caption(t(_ABOUT[output]))
    if IMPORTED in criteria and not run.text.is_segmented:
        st.info(t("Only some lines came segmented. With \\[imported\\], only they are exported."))

    key = ("export", run.text.identity, run.id, output, tuple(criteria))
    job: jobs.Job[Package] | None = jobs.find(key)
    is_wanted = job is None or not (job.is_active or job.result)
    if is_wanted and st.button(t("Make the file"), type="primary"):
        _start(key, run, output, criteria)
        st.rerun()
    if job and (made := jobs.watch(job, t("Making the file"))):
        size = f"{max(len(made.data) / 1e6, 0.1):,.1f}"
        download_button(
            t("Download ({size} MB)", size=size),
            lambda: made.data,
            stem=run.text.name,
            suffix=made.suffix,
            key="corpus_download",
        )


def _output_name(output: Output) -> str:
    return t(OUTPUT_LABELS[output])


def _start(key: Hashable, run: AnalysedText, output: Output, criteria: Sequence[str]) -> None:
    store = TextStore(database())

    def work(report: Progress) -> Package:
        records = store.records(run.text.id)
        return package(run.analysis.corpus, records, criteria, output, run.provenance, report)

    jobs.start(key, work, size=lambda made: len(made.data))
