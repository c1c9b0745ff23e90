"""Recuts and imports, each with its way back."""

from collections.abc import Sequence
from functools import partial

from cijie.webapp.components.history import HistoryLine, show_history, when_and_who
from cijie.webapp.i18n import t, tn
from cijie.webapp.notices import noticing_errors, notify
from cijie.webapp.state import workspace
from cijie.workbench import annotations
from cijie.workbench.annotations import WorkAction, WorkChange


def announce(change: WorkChange) -> None:
    notify(_describe(change), (t("Undo"), partial(_undo, change)))


def render(changes: Sequence[WorkChange]) -> None:
    show_history(
        HistoryLine(
            f"work-{change.id}",
            when_and_who(change.made_at, change.made_by),
            change.subject,
            _describe(change),
            None if change.undone else (t("Undo"), partial(_undo, change)),
        )
        for change in changes
    )


def _describe(change: WorkChange) -> str:
    count = change.sentences
    if change.action is WorkAction.RECUT:
        return tn("{count} sentence was recut.", "{count} sentences were recut.", count)
    return tn(
        "Imported {count} sentence as the work of {name}.",
        "Imported {count} sentences as the work of {name}.",
        count,
        name=change.annotator.name,
    )


@noticing_errors()
def _undo(change: WorkChange) -> None:
    count = annotations.undo(workspace(), change)
    kept = change.sentences - count
    notify(
        t("Sentences put back: {count}. Edited since, and kept: {kept}.", count=count, kept=kept)
    )
