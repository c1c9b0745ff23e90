"""Mounts one dispute, to be settled with an annotator's reading or with new cuts."""

from collections.abc import Callable, Sequence
from pathlib import Path

import streamlit as st

from cijie.core.annotation.adjudication import Dispute
from cijie.webapp.components.editor import content
from cijie.webapp.components.grid.drawing import with_drawing
from cijie.webapp.i18n import t

_HERE = Path(__file__).parent

_RECUT = st.components.v2.component(
    "cijie_recut",
    html=(_HERE / "recut.html").read_text(encoding="utf-8"),
    css=with_drawing(_HERE / "sheet.css"),
    js=with_drawing(_HERE / "sheet.js", _HERE / "recut.js"),
)


def show_dispute(dispute: Dispute, *, key: str, on_ruling: Callable[[Sequence[int]], None]) -> None:
    def take_ruling() -> None:
        ruling = st.session_state.get(key, {}).get("ruling")
        # A second key press may arrive when the next dispute is already up.
        if ruling and ruling["dispute"] == dispute.key:
            on_ruling(ruling["cuts"])

    versions = [annotation.segmentation for annotation in dispute.versions.values()]
    labels = {"recut": t("Recut"), "take": t("Take {name}"), "takeRecut": t("Take the recut")}
    data = {
        "dispute": dispute.key,
        "columns": content.columns(versions, dispute.span),
        "readings": [
            {"label": ", ".join(names), "cuts": cuts} for cuts, names in dispute.readings.items()
        ],
        "labels": content.gap_labels() | labels,
    }
    _RECUT(key=key, data=data, on_ruling_change=take_ruling)
