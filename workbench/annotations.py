"""One annotator's own work. No save replaces a version that its author never saw."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from uuid import uuid4

from cijie.core.annotation.consistency import Inconsistency, apply_reading
from cijie.core.annotation.work import Annotation, Edit, SentenceStatus
from cijie.core.errors import CijieError
from cijie.core.text.cuts import Cuts
from cijie.db.annotations import read_annotations, read_saved, read_statuses, write_annotation
from cijie.workbench.projects import Annotator, project_of
from cijie.workbench.workspace import Workspace


def at(
    workspace: Workspace, annotator: Annotator, places: Collection[int]
) -> dict[int, Annotation]:
    """By position in the queue. An unseen sentence has its starting cuts."""
    with workspace.reading() as transaction:
        project_of(transaction, annotator)
        return read_annotations(transaction, annotator, places)


def saved(workspace: Workspace, annotator: Annotator) -> dict[int, Annotation]:
    """By position in the queue, in the text's order."""
    with workspace.reading() as transaction:
        project_of(transaction, annotator)
        return read_saved(transaction, annotator)


def statuses(workspace: Workspace, annotator: Annotator) -> list[SentenceStatus]:
    """For each position in the queue."""
    with workspace.reading() as transaction:
        return read_statuses(transaction, annotator, project_of(transaction, annotator).size)


def save(workspace: Workspace, annotator: Annotator, edits: Iterable[Edit]) -> list[Edit]:
    """Returns the edits that were refused because the sentence had changed meanwhile."""
    refused = []
    with workspace.writing() as transaction:
        project_of(transaction, annotator)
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
) -> list[Annotation]:
    """Cut every occurrence in one way. Returns what `revise` takes to undo that."""
    others = seen.others(reading)
    before = {place.annotation.line: place.annotation for place in others}
    revised = revise(workspace, annotator, apply_reading(reading, others))
    return [replace(before[new.line], revision=new.revision) for new in revised]


def revise(
    workspace: Workspace, annotator: Annotator, changed: Sequence[Annotation]
) -> list[Annotation]:
    """Save all or none. Each names the revision that it replaces, and gets a new one."""
    revised = [replace(item, revision=uuid4().hex) for item in changed]
    with workspace.writing() as transaction:
        project_of(transaction, annotator)
        now = {item.line: item.revision for item in read_saved(transaction, annotator).values()}
        if any(now.get(item.line) != item.revision for item in changed):
            raise CijieError(
                "One of these sentences has been edited meanwhile, so nothing was changed. "
                "Look again."
            )
        for item in revised:
            write_annotation(transaction, annotator, item)
    return revised
