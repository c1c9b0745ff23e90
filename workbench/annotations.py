"""One annotator's own work. No save replaces a version that its author never saw."""

from collections.abc import Collection, Iterable

from cijie.core.annotation.consistency import Inconsistency, apply_reading
from cijie.core.annotation.work import Annotation, Edit, SentenceStatus
from cijie.core.errors import CijieError
from cijie.core.text.cuts import Cuts
from cijie.db.annotation_history import WorkAction as WorkAction
from cijie.db.annotation_history import WorkChange as WorkChange
from cijie.db.annotation_history import list_work_changes, revert_work_change, write_work_change
from cijie.db.annotations import read_annotations, read_saved, read_statuses, write_annotation
from cijie.db.projects import delete_annotator, set_start
from cijie.workbench.projects import Annotator
from cijie.workbench.roles import Roles, open_work
from cijie.workbench.workspace import Workspace


def at(
    workspace: Workspace, annotator: Annotator, places: Collection[int]
) -> dict[int, Annotation]:
    """By position in the queue. An unseen sentence has its starting cuts."""
    with workspace.reading() as transaction:
        open_work(transaction, workspace.person, annotator, Roles.may_read)
        return read_annotations(transaction, annotator, places)


def saved(workspace: Workspace, annotator: Annotator) -> dict[int, Annotation]:
    """By position in the queue, in the text's order."""
    with workspace.reading() as transaction:
        open_work(transaction, workspace.person, annotator, Roles.may_read)
        return read_saved(transaction, annotator)


def statuses(workspace: Workspace, annotator: Annotator) -> list[SentenceStatus | None]:
    """For each position in the queue. None is a sentence outside her share."""
    with workspace.reading() as transaction:
        project = open_work(transaction, workspace.person, annotator, Roles.may_read)
        return read_statuses(transaction, project, annotator)


def save(workspace: Workspace, annotator: Annotator, edits: Iterable[Edit]) -> list[Edit]:
    """Returns the edits that were refused because the sentence had changed meanwhile.

    One outside her share is kept too: the sentences may have been shared out while she edited.
    """
    refused = []
    with workspace.writing() as transaction:
        open_work(transaction, workspace.person, annotator, Roles.may_work_as)
        for edit in edits:
            before = read_annotations(transaction, annotator, [edit.position])[edit.position]
            edited = edit.applied_to(before)
            if before.revision in edit.follows:
                write_annotation(transaction, annotator, edited)
            elif edited != before:
                refused.append(edit)
    return refused


def recut(
    workspace: Workspace, annotator: Annotator, seen: Inconsistency, reading: Cuts
) -> WorkChange:
    """Cut every occurrence in one way: all of them, or none."""
    changed = apply_reading(reading, seen.others(reading))
    with workspace.writing() as transaction:
        open_work(transaction, workspace.person, annotator, Roles.may_work_as)
        now = {item.line: item.revision for item in read_saved(transaction, annotator).values()}
        if any(now.get(item.line) != item.revision for item in changed):
            raise CijieError(
                "One of these sentences has been edited meanwhile, so nothing was changed. "
                "Look again."
            )
        words = " | ".join(seen.words(reading))
        return write_work_change(
            transaction, workspace.person.account_id, annotator, WorkAction.RECUT, words, changed
        )


def recuts(workspace: Workspace, annotator: Annotator) -> list[WorkChange]:
    """Newest first."""
    with workspace.reading() as transaction:
        open_work(transaction, workspace.person, annotator, Roles.may_read)
        changes = list_work_changes(transaction, annotator)
    return [change for change in changes if change.action is WorkAction.RECUT]


def undo(workspace: Workspace, change: WorkChange) -> int:
    """Undo a recut or an import, but for sentences edited since. Returns how many went back."""
    annotator = change.annotator
    with workspace.writing() as transaction:
        project = open_work(transaction, workspace.person, annotator, Roles.may_change)
        if change.undone or change not in list_work_changes(transaction, annotator):
            raise CijieError("That has been undone already.")
        if not (count := revert_work_change(transaction, change)):
            raise CijieError("All its sentences have been changed since, so nothing was undone.")
        if not read_saved(transaction, annotator):
            set_start(transaction, annotator.id, project.origin.started_from)
            is_a_name = not Roles(project, workspace.person).current(annotator).account
            if change.action is WorkAction.JOIN and is_a_name and len(project.annotators) > 1:
                delete_annotator(transaction, annotator)
    return count
