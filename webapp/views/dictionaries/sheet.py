"""One page of entries, edited in place.

Streamlit's editor reports all edits since it was drawn, by row position. So it keeps the rows
that it was first given for as long as it shows what the database holds, and is drawn anew
only when it does not. That keeps the focus, and no edit lands on the wrong row.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from cijie.core.criteria import label
from cijie.core.dictionary.entry import Entry, Kind, revise
from cijie.webapp.dictionaries import KIND_LABELS, announce
from cijie.webapp.i18n import t
from cijie.webapp.notices import noticing_errors
from cijie.webapp.state import active_model, workspace
from cijie.workbench import entries
from cijie.workbench.entries import StoredEntry

Cells = dict[str, Any]

_SHEET, _TICK = "dictionary_sheet", "tick"


@dataclass
class _Sheet:
    dictionary_id: int
    stored: list[StoredEntry]
    given: list[Cells]
    shown: list[Cells]
    key: str = field(default_factory=lambda: f"dictionary_editor_{uuid4().hex}")

    def shows(self, dictionary_id: int, stored: Sequence[StoredEntry]) -> bool:
        return (
            self.key in st.session_state
            and self.dictionary_id == dictionary_id
            and [row.number for row in self.stored] == [row.number for row in stored]
            and self.shown == [_cells(row.entry) for row in stored]
        )

    @property
    def edits(self) -> dict[int, Cells]:
        edits: dict[int, Cells] = st.session_state.get(self.key, {}).get("edited_rows", {})
        return edits


def render(dictionary_id: int, stored: list[StoredEntry]) -> list[Entry]:
    """Returns the entries that are ticked."""
    sheet: _Sheet | None = st.session_state.get(_SHEET)
    if not (sheet and sheet.shows(dictionary_id, stored)):
        cells = [_cells(row.entry) for row in stored]
        sheet = st.session_state[_SHEET] = _Sheet(dictionary_id, stored, cells, list(cells))
    sheet.stored = stored
    frame = pd.DataFrame([{_TICK: False, **cells} for cells in sheet.given])
    has_counts = any(row.entry.frequency is not None or row.entry.tag for row in stored)
    st.data_editor(
        frame.astype({"frequency": "Int64"}),
        key=sheet.key,
        hide_index=True,
        height="content",
        placeholder="",
        column_order=None if has_counts else (_TICK, "text", "kind", "criteria", "note"),
        column_config=_columns(),
        on_change=_save,
        args=[sheet],
        alt=t("Entries"),
    )
    return ticked()


def ticked() -> list[Entry]:
    sheet: _Sheet = st.session_state[_SHEET]
    return [sheet.stored[row].entry for row, cells in sheet.edits.items() if cells.get(_TICK)]


def _save(sheet: _Sheet) -> None:
    for row, given in enumerate(sheet.given):
        edited = given | sheet.edits.get(row, {})
        # An emptied cell comes back as None.
        cells = {n: _cells(Entry(""))[n] if edited[n] is None else edited[n] for n in given}
        cells["criteria"] = sorted(cells["criteria"])
        changed = {name: value for name, value in cells.items() if value != sheet.shown[row][name]}
        sheet.shown[row] = cells
        if changed:
            with noticing_errors():
                seen = sheet.stored[row]
                wanted = revise(seen.entry, **changed)
                announce(entries.edit(workspace(), sheet.dictionary_id, seen, wanted))


def _cells(entry: Entry) -> Cells:
    return {
        "text": entry.text,
        "kind": entry.kind.value,
        "criteria": sorted(entry.criteria),
        "note": entry.note,
        "frequency": entry.frequency,
        "tag": entry.tag,
    }


def _columns() -> dict[str, Any]:
    config = st.column_config
    kinds = {kind.value: t(KIND_LABELS[kind]) for kind in Kind}
    unused = t("Kept for export. It changes no cut.")
    return {
        _TICK: config.CheckboxColumn(" ", width=40, pinned=True, help=t("Tick to remove")),
        "text": config.TextColumn(t("Entry"), required=True, width=170),
        "kind": config.SelectboxColumn(
            t("Kind"), options=kinds, format_func=lambda k: kinds[str(k)], required=True, width=90
        ),
        "criteria": config.MultiselectColumn(
            t("Criteria"), options=active_model().criteria, format_func=label, width=140
        ),
        "note": config.TextColumn(t("Note"), width=220),
        "frequency": config.NumberColumn(
            t("Frequency"), min_value=0, max_value=10**15, step=1, help=unused, width=90
        ),
        "tag": config.TextColumn(t("Tag"), help=unused, width=60),
    }
