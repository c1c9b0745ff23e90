"""Annotation projects: their sentences and their annotators."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, delete, func, insert, select, update

from cijie.core.annotation.work import Order, Sentence
from cijie.core.text.cuts import Cuts, cuts_of, with_cuts
from cijie.db.bulk import insert_rows
from cijie.db.schema.annotations import (
    annotation_changes,
    annotations,
    annotators,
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


@dataclass(frozen=True)
class Project:
    id: int
    token: str
    name: str
    origin: Origin
    size: int
    annotators: tuple[Annotator, ...]

    def annotator(self, name: str | None) -> Annotator | None:
        return next((person for person in self.annotators if person.name == name), None)


class Workload(NamedTuple):
    sentences: int
    last_saved_at: datetime | None


def list_projects(connection: Connection, token: str | None = None) -> list[Project]:
    query = select(projects).order_by(projects.c.id.desc())
    found = []
    for row in connection.execute(query.filter_by(token=token) if token else query).all():
        team = select(annotators).filter_by(project_id=row.id).order_by(annotators.c.id)
        people = tuple(
            Annotator(person.id, row.id, row.token, person.name, person.started_from)
            for person in connection.execute(team)
        )
        order = Order(row.ordering) if row.ordering else None
        origin = Origin(row.source, row.started_from, row.made_with, order, row.seed)
        found.append(Project(row.id, row.token, row.name, origin, row.size, people))
    return found


def insert_project(
    connection: Connection, name: str, origin: Origin, queue: Sequence[Sentence]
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
    )
    number = connection.execute(new_project.returning(projects.c.id)).scalar_one()
    rows = ((number, s.line, n, s.text, encode(cuts_of(s.start))) for n, s in enumerate(queue))
    insert_rows(connection, project_sentences, project_sentences.c.keys(), rows)
    return Project(number, token, name, origin, len(queue), ())


def read_sentences(connection: Connection, project: Project) -> list[Sentence]:
    """In the order of the queue."""
    query = select(project_sentences).filter_by(project_id=project.id)
    rows = connection.execute(query.order_by(project_sentences.c.position))
    return [Sentence(row.line, with_cuts(row.text, decode(row.start))) for row in rows]


def rename_project(connection: Connection, project_id: int, name: str) -> None:
    connection.execute(update(projects).filter_by(id=project_id).values(name=name))


def delete_project(connection: Connection, project: Project) -> None:
    for table in (rulings, project_sentences):
        connection.execute(delete(table).filter_by(project_id=project.id))
    for annotator in project.annotators:
        delete_annotator(connection, annotator)
    connection.execute(delete(projects).filter_by(id=project.id))


def insert_annotator(connection: Connection, project: Project, name: str) -> None:
    values = {"project_id": project.id, "name": name, "started_from": project.origin.started_from}
    connection.execute(insert(annotators), values)


def set_start(connection: Connection, annotator_id: int, start: str) -> None:
    connection.execute(update(annotators).filter_by(id=annotator_id).values(started_from=start))


def read_workload(connection: Connection, people: Sequence[Annotator]) -> Workload:
    query = select(func.count(), func.max(annotations.c.saved_at))
    query = query.where(annotations.c.annotator_id.in_(person.id for person in people))
    return Workload(*connection.execute(query).one())


def delete_annotator(connection: Connection, annotator: Annotator) -> None:
    """She leaves the rulings too, which must not hold for the next person of her name."""
    for table in (annotations, annotation_changes):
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
