"""Takes files or pasted text, shows how each is read, and lets the user overrule that."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import PurePath
from typing import Any, NamedTuple, TypeVar

import pandas as pd
import streamlit as st

from cijie.core.errors import CijieError, CijieWarning
from cijie.core.formats.decoding import ENCODINGS
from cijie.core.formats.headers import column_names
from cijie.core.formats.limits import MAX_BYTES, MEGABYTE, within_limits
from cijie.core.formats.reading import Reader
from cijie.core.formats.records import ALL_SHEETS, TABLE_FORMATS, Document, Format, ReadOptions
from cijie.core.formats.rewriting import SegmentedFile
from cijie.webapp.i18n import error_text, mark, t, tn
from cijie.webapp.markdown import escape

FORMAT_LABELS = {
    Format.TEXT: mark("Plain text"),
    Format.SIGHAN: mark("SIGHAN text"),
    Format.SLASH_TAGS: mark("word/TAG"),
    Format.UNDERSCORE_TAGS: mark("word_TAG"),
    Format.BMES: mark("BMES tags"),
    Format.CONLL: mark("CoNLL"),
    Format.CONLLU: mark("CoNLL-U"),
    Format.JSONL: mark("JSONL"),
    Format.CSV: mark("CSV"),
    Format.TSV: mark("TSV"),
    Format.XLSX: mark("Excel"),
    Format.DOCX: mark("Word document"),
    Format.SRT: mark("Subtitles (SRT)"),
}
_PREVIEW_ROWS = 8
_PREVIEW_CHARACTERS = 300
HEADER_ROWS = range(21)

Value = TypeVar("Value")


class _Attempt(NamedTuple):
    """A document or an error, and in either case what was detected."""

    reader: Reader
    document: Document | None
    error: CijieError | None


class _Source:
    """A file with the user's choices for it. It is read again only when they change."""

    def __init__(self, name: str, data: bytes, options: ReadOptions, segmented: bool) -> None:
        self.name, self.options = name, options
        self.data, self._segmented = data, segmented
        self._attempts: dict[ReadOptions, _Attempt] = {}

    @property
    def attempt(self) -> _Attempt:
        if self.options not in self._attempts:
            reader = Reader(self.name, io.BytesIO(self.data), self.options, words=self._segmented)
            try:
                within_limits(self.name, self.data)
                self._attempts = {self.options: _Attempt(reader, reader.document(), None)}
            except CijieError as error:
                self._attempts = {self.options: _Attempt(reader, None, error)}
        return self._attempts[self.options]


def upload_documents(
    key: str,
    *,
    label: str | None = None,
    segmented: bool = False,
    outside: bool = False,
    multiple: bool = True,
    paste: bool = False,
) -> list[Document]:
    """The documents, or none until every one of them can be read.

    With `segmented`, every record has its words. With `paste`, there is also a box for text.
    An `outside` row's words may be parted by slashes or bars, which only its alignment can tell.
    """
    sources = _gather(
        key, label or (t("Files") if multiple else t("File")), segmented, multiple, paste
    )
    if not sources:
        return []
    with st.container(horizontal=True):
        joins = not segmented and st.toggle(
            t("Join wrapped lines"),
            key=f"{key}-join",
            help=t("For text copied from a PDF or an e-mail, where a line may end inside a word."),
        )
        sentences = not segmented and st.toggle(
            t("Split paragraphs into sentences"), key=f"{key}-sentences"
        )
    with st.spinner(t("Reading…")):
        for source in sources.values():
            source.options = replace(
                source.options, join_lines=joins, sentences=sentences, may_be_uncut=outside
            )
        failed = [name for name, source in sources.items() if source.attempt.error]
    shown = next(iter(failed or sources))
    if len(sources) > 1:
        _overview(list(sources.values()))
        shown = st.selectbox(
            t("File to preview"),
            list(sources),
            index=list(sources).index(shown),
            format_func=lambda name: sources[name].name,
            key=f"{key}-shown-{hash(tuple(sources))}",
        )
    with st.container(border=True):
        _choices(sources[shown], f"{key}-{shown}")
        for name in failed[:5]:
            if error := sources[name].attempt.error:
                st.error(escape(error_text(error)))
        show_notices(n for source in sources.values() for n in source.attempt.reader.notices)
        if document := sources[shown].attempt.document:
            _preview(document)
    documents = [source.attempt.document for source in sources.values()]
    return [] if failed else [document for document in documents if document]


def uploaded_file(key: str) -> SegmentedFile:
    """The one segmented file that `upload_documents` took, in a form that can be written back."""
    source, *_ = st.session_state[f"{key}-sources"].values()
    return SegmentedFile.read(source.name, source.data, source.options)


def show_notices(notices: Iterable[CijieWarning]) -> None:
    if lines := [escape(error_text(notice)) for notice in notices]:
        st.warning("\n\n".join(lines))


def _gather(
    key: str, label: str, segmented: bool, multiple: bool, paste: bool
) -> dict[str, _Source]:
    uploaded = st.file_uploader(
        label,
        accept_multiple_files=multiple,
        key=f"{key}-files",
        max_upload_size=MAX_BYTES // MEGABYTE,
    )
    st.caption(
        t("SIGHAN, word/TAG, word_TAG, BMES, CoNLL, CoNLL-U or JSONL.")
        if segmented
        else t(
            "Plain text, Word, Excel, CSV, TSV, JSONL, SRT, or a format that is already segmented."
        )
    )
    known: dict[str, _Source] = st.session_state.get(f"{key}-sources", {})
    files = uploaded if isinstance(uploaded, list) else [uploaded] if uploaded else []
    sources = {file.file_id: known[file.file_id] for file in files if file.file_id in known}
    for file in files:
        if file.file_id not in sources:
            # Exports tell files apart by name, and a browser does not give their folders.
            path, taken = PurePath(file.name), {source.name for source in sources.values()}
            names = (f"{path.stem} ({copy}){path.suffix}" for copy in count(2))
            name = next(name for name in chain([file.name], names) if name not in taken)
            sources[file.file_id] = _Source(name, file.getvalue(), ReadOptions(), segmented)
    if paste and (text := st.text_area(t("Or paste text"), key=f"{key}-pasted")).strip():
        data = text.encode("utf-8-sig", "replace")
        name = f"pasted-{hash(text)}"
        sources[name] = known.get(name) or _Source(t("Pasted text"), data, ReadOptions(), segmented)
    st.session_state[f"{key}-sources"] = sources
    return sources


def _overview(sources: Sequence[_Source]) -> None:
    rows = [
        {
            t("File"): source.name,
            t("Format"): t(FORMAT_LABELS[reader.format]) if reader.format else "",
            t("Encoding"): reader.encoding or "",
            t("Lines"): f"{len(document.records):,}" if document else t("Cannot be read"),
        }
        for source in sources
        for reader, document, _ in [source.attempt]
    ]
    st.dataframe(pd.DataFrame(rows), hide_index=True, alt=t("How each file is read"))


def _choices(source: _Source, key: str) -> None:
    reader = source.attempt.reader

    def choose(
        field: str,
        label: str,
        values: Sequence[Value],
        detected: Value | None,
        name: Callable[[Value], str] = str,
        resets: Sequence[str] = (),
    ) -> None:
        chosen, widget = getattr(source.options, field), f"{key}-{field}"

        def apply() -> None:
            changes: dict[str, Any] = dict.fromkeys(resets) | {field: st.session_state[widget]}
            source.options = replace(source.options, **changes)

        # The box shows what is in force, whether it was detected or chosen.
        in_force = chosen if detected is None else detected
        st.session_state[widget] = in_force if in_force in values else None
        st.selectbox(
            label,
            values,
            index=None,
            format_func=name,
            key=widget,
            on_change=apply,
            placeholder=t("Choose"),
            width=190,
        )

    layout = ("header_row", "column", "criterion")
    with st.container(horizontal=True):
        choose("format", t("Format"), list(Format), reader.format, _format_name, ("sheet", *layout))
        if reader.format not in (Format.XLSX, Format.DOCX):
            encodings = list(dict.fromkeys([*ENCODINGS, reader.encoding or ENCODINGS[0]]))
            choose("encoding", t("Encoding"), encodings, reader.encoding, resets=["column"])
        if len(reader.sheets) > 1:
            sheets = {ALL_SHEETS: t("All sheets")} | {name: name for name in reader.sheets}
            choose("sheet", t("Sheet"), list(sheets), reader.sheet, sheets.__getitem__, layout)
        if reader.format in TABLE_FORMATS:
            choose("header_row", t("Header"), HEADER_ROWS, reader.header_row, row_name, ["column"])
        if reader.column_names:
            choose("column", t("Text column"), reader.column_names, reader.column)
        if len(reader.criteria) > 1:
            choose("criterion", t("Words of"), reader.criteria, None)


def _format_name(format: Format) -> str:
    return t(FORMAT_LABELS[format])


def row_name(row: int) -> str:
    return t("Row {number}", number=row) if row else t("No header")


def _preview(document: Document) -> None:
    records = document.records[:_PREVIEW_ROWS]
    others = list(dict.fromkeys(name for record in records for name in record.columns))
    rows = [
        [
            record.line,
            (" | ".join(words.words) if words else record.text)[:_PREVIEW_CHARACTERS],
            *(record.columns.get(name, "")[:_PREVIEW_CHARACTERS] for name in others),
        ]
        for record in records
        for words in [record.segmentation]
    ]
    line, *names = column_names([t("Line"), t("Text"), *others])
    st.dataframe(
        pd.DataFrame(rows, columns=[line, *names]),
        hide_index=True,
        column_config={line: st.column_config.NumberColumn(width=60, pinned=True)},
        alt=t("The first lines, as they are read"),
    )
    st.caption(
        tn(
            "{count:,} line, {characters:,} characters.",
            "{count:,} lines, {characters:,} characters.",
            len(document.records),
            characters=document.characters,
        )
    )
