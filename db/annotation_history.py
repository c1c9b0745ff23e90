"""Changes to many sentences at once. Each keeps what it replaced, so that it can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from uuid import uuid4

from sqlalchemy import Connection, delete, insert, select, update

from cijie.core.annotation.work import Annotation, SentenceStatus
from cijie.db.accounts.register import name_of
from cijie.db.annotations import write_annotation
from cijie.db.projects import Annotator
from cijie.db.schema.annotations import annotation_changes as changes
from cijie.db.schema.annotations import annotations
from cijie.db.schema.base import now
from cijie.db.teams import record_amendment

_KEPT = annotations.c["line", "start", "cuts", "status", "note", "revision"]
_SHOWN = changes.c["id", "action", "made_at", "subject", "sentences", "undone"]


class WorkAction(StrEnum):
    RECUT = "recut"
    IMPORT = "import"
    JOIN = "join"  # an import that also brought the annotator into the project


@dataclass(frozen=True)
class WorkChange:
    id: int
    annotator: Annotator
    action: WorkAction
    made_at: datetime
    subject: str  # the new reading, or the file
    sentences: int
    undone: bool
    made_by: str | None  # an account's name


def list_work_changes(connection: Connection, annotator: Annotator) -> list[WorkChange]:
    """Newest first."""
    query = select(*_SHOWN, name_of(changes.c.made_by)).where(
        changes.c.annotator_id == annotator.id
    )
    rows = connection.execute(query.order_by(changes.c.id.desc()))
    return [WorkChange(n, annotator, WorkAction(action), *rest) for n, action, *rest in rows]


def write_work_change(
    connection: Connection,
    account_id: int | None,
    annotator: Annotator,
    action: WorkAction,
    subject: str,
    changed: Sequence[Annotation],
) -> WorkChange:
    lines, revision = {item.line for item in changed}, uuid4().hex
    saved = connection.execute(select(*_KEPT).filter_by(annotator_id=annotator.id)).mappings()
    record = insert(changes).values(
        annotator_id=annotator.id,
        made_at=now(),
        action=action,
        subject=subject,
        sentences=len(changed),
        revision=revision,
        replaced=[dict(row) for row in saved if row["line"] in lines],
        undone=False,
        made_by=account_id,
    )
    connection.execute(record)
    for item in changed:
        write_annotation(connection, annotator, replace(item, revision=revision))
    return list_work_changes(connection, annotator)[0]


def revert_work_change(connection: Connection, change: WorkChange) -> int:
    """Put back the sentences that are still as the change left them. Returns how many."""
    record = connection.execute(select(changes).filter_by(id=change.id)).one()
    untouched = {"annotator_id": record.annotator_id, "revision": record.revision}
    removal = delete(annotations).filter_by(**untouched).returning(*annotations.c["line", "status"])
    lines = set()
    for line, status in connection.execute(removal).all():
        lines.add(line)
        if SentenceStatus(status).is_finished:
            record_amendment(connection, change.annotator, line)
    # With their old revisions, so that the change before this one can be undone next.
    if earlier := [row for row in record.replaced if row["line"] in lines]:
        values = {"annotator_id": record.annotator_id, "saved_at": now()}
        connection.execute(insert(annotations).values(values), earlier)
    connection.execute(update(changes).filter_by(id=change.id).values(undone=True))
    return len(lines)
