"""Annotation projects: their sentences and their annotators."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Row, Table, delete, func, insert, select, update

from cijie.core.annotation.allotment import OverlapPlan
from cijie.core.annotation.work import Order, Sentence
from cijie.core.text.cuts import Cuts, cuts_of, with_cuts
from cijie.db.accounts.ownership import Ownership
from cijie.db.accounts.register import ACCOUNT_COLUMNS, Account, name_of
from cijie.db.bulk import insert_rows
from cijie.db.schema.accounts import accounts
from cijie.db.schema.annotations import (
    adjudicators,
    annotation_changes,
    annotations,
    annotators,
    assignments,
    project_events,
    project_sentences,
    projects,
    rulings,
)
from cijie.db.schema.base import now


@dataclass(frozen=True)
class Origin:
    source: str  # the name of the text or file
    started_from: str
    made_with: str = ""  # the model and the dictionaries behind the starting cuts
    order: Order | None = None
    seed: int | None = None


@dataclass(frozen=True)
class Annotator:
    id: int
    project_id: int
    project_token: str
    name: str
    started_from: str = field(compare=False)
    account: Account | None = field(default=None, compare=False)  # without one she is only a name

    @property
    def label(self) -> str:
        holder = self.account.name if self.account else self.name
        return self.name if holder == self.name else f"{self.name} ({holder})"


@dataclass(frozen=True)
class Project:
    id: int
    token: str
    name: str
    origin: Origin
    size: int
    annotators: tuple[Annotator, ...]
    ownership: Ownership
    adjudicators: tuple[Account, ...] = ()
    overlap: OverlapPlan | None = None  # None where everyone has every sentence

    def annotator(self, name: str | None) -> Annotator | None:
        return next((person for person in self.annotators if person.name == name), None)


class Workload(NamedTuple):
    sentences: int
    last_saved_at: datetime | None


def list_projects(connection: Connection, token: str | None = None) -> list[Project]:
    """The newest first. Roles decide who sees one, so none is private."""
    wanted = [projects.c.token == token] if token else []
    query = select(projects, name_of(projects.c.owner_id).label("owner_name")).where(*wanted)
    rows = connection.execute(query.order_by(projects.c.id.desc())).all()
    teams, judges = (_people(connection, table, *wanted) for table in (annotators, adjudicators))
    return [
        Project(
            row.id,
            row.token,
            row.name,
            _origin(row),
            row.size,
            tuple(
                Annotator(a.id, row.id, row.token, a.name, a.started_from, _account(a))
                for a in teams[row.id]
            ),
            Ownership(row.owner_id, row.owner_name),
            tuple(filter(None, map(_account, judges[row.id]))),
            OverlapPlan(row.overlap_annotators, row.overlap_percent)
            if row.overlap_percent
            else None,
        )
        for row in rows
    ]


def _people(
    connection: Connection, table: Table, *wanted: ColumnElement[bool]
) -> dict[int, list[Row[Any]]]:
    """The table's rows by project. Each ends with the columns of its account."""
    query = select(table, *(column.label(None) for column in ACCOUNT_COLUMNS))
    query = query.join_from(table, projects).outerjoin(
        accounts, accounts.c.id == table.c.account_id
    )
    query = query.where(*wanted).order_by(*table.primary_key)
    people = defaultdict(list)
    for row in connection.execute(query):
        people[row.project_id].append(row)
    return people


def _account(row: Row[Any]) -> Account | None:
    return None if row.account_id is None else Account(*row[-len(ACCOUNT_COLUMNS) :])


def _origin(row: Row[Any]) -> Origin:
    order = Order(row.ordering) if row.ordering else None
    return Origin(row.source, row.started_from, row.made_with, order, row.seed)


def insert_project(
    connection: Connection,
    name: str,
    origin: Origin,
    queue: Sequence[Sentence],
    owner_id: int | None,
) -> Project:
    token = uuid4().hex
    new_project = insert(projects).values(
        token=token,
        name=name,
        source=origin.source,
        started_from=origin.started_from,
        made_with=origin.made_with,
        ordering=origin.order,
        seed=origin.seed,
        size=len(queue),
        created_at=now(),
        owner_id=owner_id,
    )
    number = connection.execute(new_project.returning(projects.c.id)).scalar_one()
    rows = ((number, s.line, n, s.text, encode(cuts_of(s.start))) for n, s in enumerate(queue))
    insert_rows(connection, project_sentences, project_sentences.c.keys(), rows)
    return list_projects(connection, token)[0]


def read_sentences(connection: Connection, project: Project) -> list[Sentence]:
    """In the order of the queue."""
    query = select(project_sentences).filter_by(project_id=project.id)
    rows = connection.execute(query.order_by(project_sentences.c.position))
    return [Sentence(row.line, with_cuts(row.text, decode(row.start))) for row in rows]


def read_lines(connection: Connection, project: Project) -> list[int]:
    """In the order of the queue."""
    query = select(project_sentences.c.line).filter_by(project_id=project.id)
    return list(connection.scalars(query.order_by(project_sentences.c.position)))


def rename_project(connection: Connection, project_id: int, name: str) -> None:
    connection.execute(update(projects).filter_by(id=project_id).values(name=name))


def delete_project(connection: Connection, project: Project) -> None:
    for table in (rulings, adjudicators, project_events, project_sentences):
        connection.execute(delete(table).filter_by(project_id=project.id))
    for annotator in project.annotators:
        delete_annotator(connection, annotator)
    connection.execute(delete(projects).filter_by(id=project.id))


def insert_annotator(
    connection: Connection, project: Project, name: str, account_id: int | None
) -> None:
    values = {"project_id": project.id, "name": name, "started_from": project.origin.started_from}
    connection.execute(insert(annotators), values | {"account_id": account_id})


def set_start(connection: Connection, annotator_id: int, start: str) -> None:
    connection.execute(update(annotators).filter_by(id=annotator_id).values(started_from=start))


def read_workload(connection: Connection, people: Sequence[Annotator]) -> Workload:
    query = select(func.count(), func.max(annotations.c.saved_at))
    query = query.where(annotations.c.annotator_id.in_(person.id for person in people))
    return Workload(*connection.execute(query).one())


def delete_annotator(connection: Connection, annotator: Annotator) -> None:
    """She leaves the rulings too, which must not hold for the next person of her name."""
    for table in (annotations, annotation_changes, assignments):
        connection.execute(delete(table).filter_by(annotator_id=annotator.id))
    connection.execute(delete(annotators).filter_by(id=annotator.id))
    own = {"project_id": annotator.project_id}
    for row in connection.execute(select(rulings).filter_by(**own)).all():
        others = [name for name in row.parties if name != annotator.name]
        connection.execute(
            update(rulings).filter_by(**own, dispute=row.dispute).values(parties=others)
        )


def encode(cuts: Iterable[int]) -> str:
    return " ".join(map(str, cuts))


def decode(cuts: str) -> Cuts:
    return tuple(map(int, cuts.split()))
