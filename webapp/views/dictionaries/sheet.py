"""One page of entries, edited in place.

Streamlit's editor reports all edits since it was drawn, by row position, and drawing it anew loses
what is being typed. So it keeps its rows while they are what the database holds, and also while
she is editing them: other people's changes then wait for her next action of another kind.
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
from cijie.webapp.state import entry_scopes, workspace
from cijie.workbench import entries
from cijie.workbench.entries import StoredEntry

_Cells = dict[str, Any]

_SHEET, _TICK = "dictionary_sheet", "tick"


@dataclass
class _Sheet:
    dictionary_id: int
    stored: list[StoredEntry]  # as she saw them, with her own edits
    given: list[_Cells]
    shown: list[_Cells]
    ticks: set[int]  # the entries that were ticked when it was drawn
    is_being_edited: bool = False
    key: str = field(default_factory=lambda: f"dictionary_editor_{uuid4().hex}")

    def shows(self, stored: Sequence[StoredEntry]) -> bool:
        numbers = [row.number for row in self.stored] == [row.number for row in stored]
        return numbers and self.shown == [_cells(row.entry) for row in stored]

    @property
    def ticked(self) -> list[StoredEntry]:
        return [
            row
            for place, row in enumerate(self.stored)
            if self.edits.get(place, {}).get(_TICK, row.number in self.ticks)
        ]

    @property
    def edits(self) -> dict[int, _Cells]:
        edits: dict[int, _Cells] = st.session_state.get(self.key, {}).get("edited_rows", {})
        return edits


def render(dictionary_id: int, stored: list[StoredEntry]) -> list[Entry]:
    """Returns the entries that are ticked."""
    old: _Sheet | None = st.session_state.get(_SHEET)
    if old and not (old.dictionary_id == dictionary_id and old.key in st.session_state):
        old = None
    if old and old.shows(old.stored if old.is_being_edited else stored):
        sheet, old.is_being_edited = old, False
    else:
        cells = [_cells(row.entry) for row in stored]
        ticks = {row.number for row in old.ticked} if old else set()
        sheet = st.session_state[_SHEET] = _Sheet(dictionary_id, stored, cells, list(cells), ticks)
    rows = zip(sheet.stored, sheet.given, strict=True)
    frame = pd.DataFrame([{_TICK: row.number in sheet.ticks, **cells} for row, cells in rows])
    has_counts = any(row.entry.frequency is not None or row.entry.tag for row in sheet.stored)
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
    with st.container(horizontal=True, vertical_alignment="center"):
        if not sheet.shows(stored):
            st.caption(t("The list has changed since you began to edit it."), width="content")
            st.button(t("Show the changes"), size="small")
    return ticked()


def ticked() -> list[Entry]:
    sheet: _Sheet = st.session_state[_SHEET]
    return [row.entry for row in sheet.ticked]


def _save(sheet: _Sheet) -> None:
    sheet.is_being_edited = True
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
                sheet.stored[row] = StoredEntry(seen.number, wanted)


def _cells(entry: Entry) -> _Cells:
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
            t("Criteria"), options=entry_scopes(), format_func=label, width=140
        ),
        "note": config.TextColumn(t("Note"), width=220),
        "frequency": config.NumberColumn(
            t("Frequency"), min_value=0, max_value=10**15, step=1, help=unused, width=90
        ),
        "tag": config.TextColumn(t("Tag"), help=unused, width=60),
    }
