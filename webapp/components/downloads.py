"""Buttons that export a table, a corpus or the grid. Each file is made when it is asked for."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from cijie.core.formats.provenance import Provenance
from cijie.core.formats.records import Output
from cijie.core.formats.table_writers import write_csv, write_xlsx
from cijie.core.formats.writing import safe_file_name
from cijie.core.grid.export import GridOutput, export_grid
from cijie.core.grid.figure import GridFigure
from cijie.webapp.components.headings import in_language
from cijie.webapp.i18n import mark, t, translator
from cijie.webapp.server import hosting
from cijie.webapp.state import workspace
from cijie.workbench.workspace import Permission

OUTPUT_LABELS = {
    Output.TEXT: mark("SIGHAN text"),
    Output.JSONL: mark("JSONL with offsets"),
    Output.CONLLU: mark("CoNLL-U"),
    Output.CONLLU_HEADS: mark("CoNLL-U with dummy heads"),
    Output.VERTICAL: mark("Sketch Engine vertical"),
    Output.ANTCONC: mark("AntConc folders"),
    Output.CSV: mark("CSV"),
    Output.XLSX: mark("Excel"),
}
_GRID_LABELS = {
    GridOutput.LATEX: "LaTeX",
    GridOutput.WORD: "Word",
    GridOutput.SVG: "SVG",
    GridOutput.HTML: "HTML",
}
_OFFICE = "application/vnd.openxmlformats-officedocument"
_MEDIA_TYPES = {
    "csv": "text/csv",
    "docx": f"{_OFFICE}.wordprocessingml.document",
    "html": "text/html",
    "svg": "image/svg+xml",
    "tex": "application/x-tex",
    "txt": "text/plain",
    "xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    "zip": "application/zip",
}


def download_button(
    label: str, data: bytes | Callable[[], bytes], *, stem: str, suffix: str, key: str
) -> None:
    """`stem` may be a user's text. A callable runs on the click, outside the page's thread."""
    suffix, visitor = suffix.removeprefix("."), workspace()
    file_name = f"{safe_file_name(stem)}.{suffix}"
    media_type = _MEDIA_TYPES.get(suffix, "application/octet-stream")

    def make() -> bytes:
        visitor.require(Permission.ENTRIES)
        made = data() if callable(data) else data
        hosting.current().handouts.note(visitor.person, made, media_type, file_name)
        return made

    st.download_button(
        label,
        make,
        file_name=file_name,
        mime=media_type,
        key=key,
        on_click="rerun" if hosting.current().needs_sign_in else "ignore",
        icon=":material/download:",
    )


def table_downloads(
    table: pd.DataFrame | Callable[[], pd.DataFrame], *, stem: str, key: str
) -> None:
    visitors_words = translator()

    def make(suffix: str) -> bytes:
        frame = in_language(table if isinstance(table, pd.DataFrame) else table(), visitors_words)
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        write = write_csv if suffix == "csv" else write_xlsx
        return write([str(name) for name in frame.columns], rows)

    with st.container(horizontal=True):
        for output in (Output.CSV, Output.XLSX):
            label, data = t(OUTPUT_LABELS[output]), partial(make, output)
            download_button(label, data, stem=stem, suffix=output, key=f"{key}-{output}")


def grid_downloads(figure: GridFigure, made_by: Sequence[Provenance], *, key: str) -> None:
    with st.container(horizontal=True):
        for output, label in _GRID_LABELS.items():
            data = partial(export_grid, output, figure, made_by, translator())
            download_button(label, data, stem="cijie-grid", suffix=output, key=f"{key}-{output}")
