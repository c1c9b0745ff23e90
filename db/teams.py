"""A project's team: who has which role and which sentences, and who did what to the project."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from cijie.core.annotation.allotment import OverlapPlan
from cijie.core.annotation.work import SentenceStatus
from cijie.db.accounts.register import name_of
from cijie.db.bulk import insert_rows
from cijie.db.projects import Annotator, Project
from cijie.db.schema.annotations import (
    adjudicators,
    annotations,
    annotators,
    assignments,
    project_events,
    projects,
)
from cijie.db.schema.base import now


class ProjectAction(StrEnum):
    CREATE = "create"
    RENAME = "rename"
    HAND_OVER = "hand over"
    ADD_ANNOTATOR = "add annotator"
    REMOVE_ANNOTATOR = "remove annotator"
    HAND_NAME = "hand name"
    ADD_ADJUDICATOR = "add adjudicator"
    REMOVE_ADJUDICATOR = "remove adjudicator"
    SHARE_OUT = "share out"
    REOPEN = "reopen"
    AMEND = "amend"  # an annotator recut or took back a line that she had finished


@dataclass(frozen=True)
class ProjectEvent:
    made_at: datetime
    made_by: str | None  # an account's name
    action: ProjectAction
    subject: str


def record_event(
    connection: Connection,
    project_id: int,
    account_id: int | None,
    action: ProjectAction,
    subject: str,
) -> None:
    values = {"made_by": account_id, "made_at": now(), "action": action, "subject": subject}
    connection.execute(insert(project_events).values(project_id=project_id, **values))


def record_amendment(connection: Connection, annotator: Annotator, line: int) -> None:
    """Once for each line, and only for an account, since nobody else is kept blind."""
    project_id, action = annotator.project_id, ProjectAction.AMEND
    account_id = connection.scalar(select(annotators.c.account_id).filter_by(id=annotator.id))
    earlier = select(project_events.c.id).filter_by(
        project_id=project_id, made_by=account_id, action=action, subject=str(line)
    )
    if account_id is not None and connection.scalar(earlier) is None:
        record_event(connection, project_id, account_id, action, str(line))


def count_amendments(connection: Connection, project: Project) -> Counter[int]:
    """By the annotator's id."""
    own, hers = project_events.c, annotators.c
    query = select(hers.id).join(project_events, own.made_by == hers.account_id)
    in_project = hers.project_id == project.id, own.project_id == project.id
    return Counter(connection.scalars(query.where(*in_project, own.action == ProjectAction.AMEND)))


def list_events(connection: Connection, project: Project) -> list[ProjectEvent]:
    """Newest first."""
    own = project_events.c
    query = select(own.made_at, name_of(own.made_by), own.action, own.subject)
    rows = connection.execute(query.where(own.project_id == project.id).order_by(own.id.desc()))
    return [
        ProjectEvent(at, by, ProjectAction(action), subject) for at, by, action, subject in rows
    ]


def set_owner(connection: Connection, project: Project, account_id: int) -> None:
    connection.execute(update(projects).filter_by(id=project.id).values(owner_id=account_id))


def set_account(connection: Connection, annotator_id: int, account_id: int | None) -> None:
    connection.execute(update(annotators).filter_by(id=annotator_id).values(account_id=account_id))


def insert_adjudicator(connection: Connection, project: Project, account_id: int) -> None:
    connection.execute(insert(adjudicators).values(project_id=project.id, account_id=account_id))


def delete_adjudicator(connection: Connection, project: Project, account_id: int) -> None:
    connection.execute(delete(adjudicators).filter_by(project_id=project.id, account_id=account_id))


def write_shares(
    connection: Connection,
    project: Project,
    overlap: OverlapPlan | None,
    shares: Mapping[int, Collection[int]],
) -> None:
    """`shares` holds the lines of each annotator, by her id."""
    each, percent = overlap or (None, None)
    plan = update(projects).values(overlap_annotators=each, overlap_percent=percent)
    connection.execute(plan.filter_by(id=project.id))
    connection.execute(delete(assignments).where(assignments.c.annotator_id.in_(_ids(project))))
    rows = ((annotator, line) for annotator, lines in shares.items() for line in lines)
    insert_rows(connection, assignments, assignments.c.keys(), rows)


def read_begun(connection: Connection, project: Project) -> dict[int, set[int]]:
    """The lines that each annotator has worked on, by her id."""
    begun: dict[int, set[int]] = {number: set() for number in _ids(project)}
    query = select(annotations.c.annotator_id, annotations.c.line).where(
        annotations.c.annotator_id.in_(begun), annotations.c.status != SentenceStatus.UNSEEN
    )
    for annotator, line in connection.execute(query):
        begun[annotator].add(line)
    return begun


def count_statuses(connection: Connection, project: Project) -> dict[int, Counter[SentenceStatus]]:
    """Over each annotator's share, by her id."""
    counts = {number: Counter[SentenceStatus]() for number in _ids(project)}
    own, given = annotations.c, assignments.c
    saved = select(own.annotator_id, own.status, func.count()).where(own.annotator_id.in_(counts))
    for annotator, status, count in connection.execute(
        saved.group_by(own.annotator_id, own.status)
    ):
        counts[annotator][SentenceStatus(status)] = count
    is_saved = exists().where(own.annotator_id == given.annotator_id, own.line == given.line)
    rest = select(given.annotator_id, func.count()).where(given.annotator_id.in_(counts), ~is_saved)
    unsaved = dict(iter(connection.execute(rest.group_by(given.annotator_id))))
    for annotator, statuses in counts.items():
        left = unsaved.get(annotator, 0) if project.overlap else project.size - statuses.total()
        statuses[SentenceStatus.UNSEEN] += left
    return counts


def count_holders(connection: Connection, project: Project) -> Counter[int]:
    """To how many annotators each line is allotted."""
    query = select(assignments.c.line).where(assignments.c.annotator_id.in_(_ids(project)))
    return Counter(connection.scalars(query))


def _ids(project: Project) -> list[int]:
    return [annotator.id for annotator in project.annotators]
