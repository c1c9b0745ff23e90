"""Mounts the editor, saves what it sends and answers with the sentences around its place."""

from bisect import bisect_left
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import streamlit as st

from cijie.core.annotation.work import LONGEST_NOTE, Edit, SentenceStatus
from cijie.core.criteria import UNC
from cijie.core.errors import CijieError
from cijie.webapp.address import go, place, publish
from cijie.webapp.components.editor import content
from cijie.webapp.components.grid.drawing import with_drawing
from cijie.webapp.i18n import error_text, t
from cijie.webapp.notices import show_errors
from cijie.webapp.state import active_model_name, engine, workspace
from cijie.workbench import annotations
from cijie.workbench.projects import Annotator, Project

_HERE = Path(__file__).parent
_BEHIND, _AHEAD = 3, 12  # sentences sent unasked, so that Enter never waits

_EDITOR = st.components.v2.component(
    "cijie_editor",
    html=(_HERE / "editor.html").read_text(encoding="utf-8"),
    css=with_drawing(_HERE / "sheet.css", _HERE / "editor.css"),
    js=with_drawing(*(_HERE / f"{name}.js" for name in ("sheet", "outbox", "session", "editor"))),
)


@dataclass
class _Receipt:
    """What became of the editor's latest message."""

    number: int = 0
    position: int | None = None
    confirmed: list[Edit] = field(default_factory=list)
    refused: list[Edit] = field(default_factory=list)
    hints: list[int] = field(default_factory=list)
    error: str = ""


@st.fragment
@show_errors()
def show_editor(project: Project, annotator: Annotator) -> None:
    scope = f"{project.token}-{annotator.id}"
    key, receipt_key = f"editor-{scope}", f"receipt-{scope}"
    receipt: _Receipt = st.session_state.get(receipt_key, _Receipt())

    def take_message() -> None:
        # A late message finds the editor gone. The browser keeps its edits and sends them again.
        if message := st.session_state.get(key, {}).get("message"):
            go(sentence=None)  # the editor has taken over
            publish()
            st.session_state[receipt_key] = _save(annotator, message, receipt.number + 1)

    statuses = annotations.statuses(workspace(), annotator)
    share = {position: status for position, status in enumerate(statuses) if status}
    if not (queue := list(share)):
        st.info(t("No sentence has been given to you yet. The project's owner shares them out."))
        return
    asked = _asked_position(queue)
    unfinished = (n for n, status in share.items() if not status.is_finished)
    position = next(n for n in chain([asked, receipt.position], unfinished, queue) if n is not None)
    edited = (edit.position for edit in receipt.confirmed + receipt.refused)
    here = bisect_left(queue, position)
    around = queue[max(here - _BEHIND, 0) : here + _AHEAD + 1]
    sentences = annotations.at(workspace(), annotator, {*around, *edited, *receipt.hints})
    current = engine()
    doubting = annotator.started_from if annotator.started_from in current.model.criteria else UNC
    digits = {status: str(digit) for digit, status in enumerate(SentenceStatus)}
    data = {
        "scope": f"{scope}-{annotator.name}",  # a removed annotator's id may be used again
        "answer": receipt.number,  # the script is only called when something here changes
        "position": position,
        "isAsked": asked is not None,
        "statuses": "".join(digits[status] if status else "-" for status in statuses),
        "statusNames": list(SentenceStatus),
        "sentences": [content.sentence(*item) for item in sentences.items()],
        "hints": [
            content.hints(wanted, current.compare(sentences[wanted].start.text), doubting)
            for wanted in receipt.hints
        ],
        "confirmed": [edit.revision for edit in receipt.confirmed],
        "refused": [edit.revision for edit in receipt.refused],
        "error": receipt.error,
        "model": active_model_name(),
        "longestNote": LONGEST_NOTE,
        "labels": content.editor_labels(active_model_name(), doubting),
    }
    _EDITOR(key=key, data=data, on_message_change=take_message)


def _save(annotator: Annotator, message: dict[str, Any], number: int) -> _Receipt:
    edits = [
        Edit(
            edit["position"],
            tuple(edit["cuts"]),
            SentenceStatus(edit["status"]),
            edit["note"],
            edit["revision"],
            tuple(edit["follows"]),
        )
        for edit in message["edits"]
    ]
    try:
        refused = annotations.save(workspace(), annotator, edits) if edits else []
    except CijieError as error:
        return _Receipt(number, message["position"], error=error_text(error))
    confirmed = [edit for edit in edits if edit not in refused]
    return _Receipt(number, message["position"], confirmed, refused, message["hints"])


def _asked_position(queue: list[int]) -> int | None:
    asked = place().get("sentence", "")  # in her share, counted from 1
    is_number = asked.isdecimal() and len(asked) < 10
    return queue[min(max(int(asked), 1), len(queue)) - 1] if is_number else None
