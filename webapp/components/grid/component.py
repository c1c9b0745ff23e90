"""Mounts the grid, and hands what the user does in it back to the page."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import streamlit as st

from cijie.webapp.components.grid.drawing import with_drawing
from cijie.webapp.components.headings import GRADE_LABELS
from cijie.webapp.i18n import language, t, titles

_HERE = Path(__file__).parent
_REMEMBERED_REQUESTS = 50

_GRID = st.components.v2.component(
    "cijie_grid",
    html=(_HERE / "grid.html").read_text(encoding="utf-8"),
    css=with_drawing(_HERE / "grid.css", _HERE / "panel.css"),
    js=with_drawing(_HERE / "blocks.js", _HERE / "panel.js", _HERE / "grid.js"),
)


def show_grid(
    content: Mapping[str, object],
    *,
    key: str,
    on_reference: Callable[[str], None],
    on_entry: Callable[[str, str, Sequence[str]], None],
) -> None:
    """`on_reference` gets a criterion, and `on_entry` an entry's text, kind and criteria."""
    handled: list[str] = st.session_state.setdefault(f"{key}_handled", [])

    def take_reference() -> None:
        if criterion := st.session_state[key].get("reference"):
            on_reference(criterion)

    def take_entries() -> None:
        for request in st.session_state[key].get("entries") or []:
            if request["id"] not in handled:
                handled.append(request["id"])
                on_entry(request["text"], request["kind"], request["criteria"])
        del handled[:-_REMEMBERED_REQUESTS]

    _GRID(
        key=key,
        data={**content, "handled": handled, "labels": _labels(), "language": language()},
        on_reference_change=take_reference,
        on_entries_change=take_entries,
    )


def _labels() -> dict[str, object]:
    """Templates whose placeholders the script fills."""
    return {
        "grid": t("Words under each criterion."),
        "keys": t(
            "Arrow keys move, Shift selects, Enter takes the word. S suggests, F forces, X splits. "
            "C copies the row and R makes it the reference."
        ),
        "useAsReference": t("Click to compare the other rows with this one."),
        "copy": t("Copy {row}"),
        "copied": t("Copied"),
        "votes": t("{count} of {total} rows cut here"),
        "confidence": t("{percent}% confidence"),
        "grades": titles(GRADE_LABELS),
        "before": t("Without your dictionary: {words}"),
        "counts": [t("In the training text"), t("one word"), t("in a longer word"), t("cut")],
        "suggest": {
            "label": t("Suggest"),
            "help": t("One word, unless the context says otherwise"),
        },
        "force": {"label": t("Force"), "help": t("Always one word")},
        "split": {"label": t("Split"), "help": t("Always cut here")},
        "splitHere": {"label": t("Split here"), "help": t("Always cut here")},
        "chooseCuts": t("Choose the gaps to cut."),
        "only": t("Only under {row}"),
    }
