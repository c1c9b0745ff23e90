"""A file's way in: how it is read, a preview, and a report on its lines."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from cijie.core.criteria import label
from cijie.core.dictionary.entry import Entry, Kind
from cijie.core.dictionary.lines import DictionaryFormat
from cijie.core.dictionary.reading import DictionaryFile, ImportOptions
from cijie.core.dictionary.report import ImportReport, LineStatus, Remark, read_entries
from cijie.core.formats.decoding import ENCODINGS
from cijie.core.formats.table_writers import write_csv
from cijie.core.names import unused_name
from cijie.webapp.address import go
from cijie.webapp.components.downloads import download_button
from cijie.webapp.components.upload import HEADER_ROWS, row_name, show_notices
from cijie.webapp.dictionaries import KIND_LABELS, announce
from cijie.webapp.i18n import error_text, language, mark, t
from cijie.webapp.markdown import escape
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import entry_scopes, workspace
from cijie.webapp.views.dictionaries.exporting import FORMAT_LABELS
from cijie.webapp.views.dictionaries.preview import show_changes
from cijie.workbench import dictionaries, entries
from cijie.workbench.dictionaries import StoredDictionary

_PREVIEW_LINES = 50
_MOST_REMARKS = 1_000
_REPORT, _UPLOADS = "dictionary_report", "dictionary_uploads"
_NAME, _TARGET = "import_name", "import_target"
_STATUSES = {
    LineStatus.REJECTED: mark("Rejected"),
    LineStatus.ACCEPTED: mark("Accepted"),
    LineStatus.SKIPPED: mark("Skipped"),
    LineStatus.DUPLICATE: mark("Duplicate"),
}


def render(chosen: StoredDictionary | None) -> None:
    if not workspace().may():
        st.info(t("The demo cannot import files. Sign in first."))
        return
    upload = st.file_uploader(
        t("A word list, a table, or a jieba, HanLP, pkuseg, CC-CEDICT, Rime or Sogou dictionary"),
        key=f"dictionary_upload_{st.session_state.get(_UPLOADS, 0)}",
    )
    if upload:
        st.session_state.pop(_REPORT, None)
        file = _open(upload)
        _confirm(file, chosen)
        changes = st.container()  # drawn last, since it reads the whole file
        _preview(file)
        with changes:
            show_changes((upload.file_id, file.import_options), lambda: read_entries(file).entries)
    elif report := st.session_state.get(_REPORT):
        _show_report(*report)


def _open(upload: UploadedFile) -> DictionaryFile:
    """The overrides are drawn first, so that they are there to mend a file that fails."""
    row = st.container(horizontal=True)

    def pick(title: str, names: Mapping[str, str], purpose: str) -> str:
        key = f"import_{purpose}_{upload.file_id}"
        return row.selectbox(title, names, format_func=names.__getitem__, key=key, width=170)

    def pick_among(title: str, names: Sequence[str], first: str | None, purpose: str) -> str:
        return pick(title, {name: name for name in (first or names[0], *names)}, purpose)

    detect = {"": t("Detect")}
    kinds = {kind.value: t(KIND_LABELS[kind]) for kind in (Kind.SUGGEST, Kind.FORCE)}
    kind = pick(t("Kind, unless stated"), kinds, "kind")
    form = pick(t("Format"), detect | {f.value: t(n) for f, n in FORMAT_LABELS.items()}, "format")
    encoding = pick(t("Encoding"), detect | {name: name for name in ENCODINGS}, "encoding")
    options = ImportOptions(
        Kind(kind),
        entry_scopes(),
        DictionaryFormat(form) if form else None,
        encoding or None,
    )
    file = DictionaryFile(upload.name, upload.getvalue(), options)
    if len(file.sheets) > 1:
        sheet = pick_among(t("Sheet"), file.sheets, file.sheet, "sheet")
        if sheet != file.sheet:
            options = replace(options, sheet=sheet)
            file = DictionaryFile(upload.name, upload.getvalue(), options)
    if file.format.is_table:
        rows = detect | {str(number): row_name(number) for number in HEADER_ROWS}
        if header_row := pick(t("Header"), rows, f"header_{file.sheet}"):
            options = replace(options, header_row=int(header_row))
            file = DictionaryFile(upload.name, upload.getvalue(), options)
    if len(file.column_names) > 1:
        purpose = f"column_{file.sheet}_{file.header_row}"
        column = pick_among(t("Column of words"), file.column_names, file.column, purpose)
        if column != file.column:
            file = DictionaryFile(upload.name, upload.getvalue(), replace(options, column=column))
    return file


def _preview(file: DictionaryFile) -> None:
    read_as = " · ".join(filter(None, (t(FORMAT_LABELS[file.format]), file.encoding)))
    show_notices(file.notices)
    rows = [_preview_row(line, found) for line, found in islice(file, _PREVIEW_LINES)]
    if not rows:
        st.info(t("{file} has no entries.", file=escape(file.name)))
        return
    st.caption(t("Read as {format}. Its first lines:", format=escape(read_as)))
    frame = pd.DataFrame(rows).replace("", None).dropna(axis="columns", how="all")
    st.dataframe(frame, hide_index=True, placeholder="", column_config=_widths())


def _widths() -> dict[str, Any]:
    column = st.column_config.Column
    wide = column(width="large")
    return {t("Line"): column(width=50, pinned=True), t("Note"): wide, t("Reason"): wide}


def _preview_row(line: int, found: Entry | Remark) -> dict[str, object]:
    row: dict[str, object] = {t("Line"): line, t("Entry"): found.text}
    if isinstance(found, Remark):
        return row | {t("Kind"): t(_STATUSES[found.status]), t("Note"): error_text(found.reason)}
    return row | {
        t("Kind"): t(KIND_LABELS[found.kind]),
        t("Criteria"): ", ".join(map(label, sorted(found.criteria))),
        t("Note"): found.note,
        t("Frequency"): found.frequency,
        t("Tag"): found.tag,
    }


def _confirm(file: DictionaryFile, chosen: StoredDictionary | None) -> None:
    row = st.container(horizontal=True, vertical_alignment="bottom")
    state, seen = st.session_state, f"import_into_{chosen and chosen.id}"
    is_new = row.radio(
        t("Into the dictionary"),
        [False, True] if chosen else [True],
        format_func=lambda is_new: t("A new one") if is_new or not chosen else escape(chosen.name),
        horizontal=True,
        key=seen,
    )
    taken = (stored.name for stored in dictionaries.listed(workspace()))
    proposal = unused_name(PurePath(file.name).stem[: dictionaries.LONGEST_NAME - 10], taken)
    if is_new:
        row.text_input(t("Name"), placeholder=proposal, key=_NAME, width=240)

    def fix_target() -> None:
        """As she saw it: the run that imports may already show other dictionaries."""
        new = entries.NewDictionary(state.get(_NAME, "").strip() or proposal)
        state[_TARGET] = new if state[seen] else chosen

    if row.button(t("Import"), key="dictionary_import", type="primary", on_click=fix_target):
        with st.spinner(t("Importing…")), noticing_errors():
            read, target = read_entries(file), state.pop(_TARGET)
            change, present = entries.import_entries(workspace(), target, read.entries, file.name)
            st.session_state[_REPORT] = (change, file.name, read.report(present))
            st.session_state[_UPLOADS] = st.session_state.get(_UPLOADS, 0) + 1
            if change := announce(change):
                go(dictionary=change.dictionary_id)
        st.rerun()


def _show_report(change: dictionaries.Change | None, file: str, report: ImportReport) -> None:
    if change and dictionaries.is_undone(workspace(), change):
        st.info(t("The import of {file} has been undone.", file=escape(file)))
        return
    summary = t(
        "{file}: {accepted:,} accepted, {duplicates:,} duplicate, {rejected:,} rejected.",
        file=escape(file),
        accepted=report.accepted,
        duplicates=report.duplicates,
        rejected=report.rejected,
    )
    (st.warning if report.rejected else st.success)(summary)
    if not report.remarks:
        return
    header = [t("Line"), t("Entry"), t("Result"), t("Reason")]
    statuses = {status: t(name) for status, name in _STATUSES.items()}
    code = language()  # the download is made in a thread that has no visitor

    def cells(remark: Remark) -> tuple[int, str, str, str]:
        return remark.line, remark.text, statuses[remark.status], error_text(remark.reason, code)

    def as_file() -> bytes:
        if code == "en":  # scripts know these names
            return write_csv(Remark._fields, map(Remark.as_cells, report.remarks))
        return write_csv(header, map(cells, report.remarks))

    rows = list(map(cells, report.gravest(_MOST_REMARKS)))
    st.dataframe(pd.DataFrame(rows, columns=header), hide_index=True, column_config=_widths())
    if len(report.remarks) > _MOST_REMARKS:
        st.caption(t("The first {count:,} are shown. The file has all.", count=_MOST_REMARKS))
    download_button(
        t("Download the report"),
        as_file,
        stem="import-report",
        suffix="csv",
        key="import_report",
    )
