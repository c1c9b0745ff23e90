"""Annotation projects: their sentences and their annotators."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from uuid import uuid4

from sqlalchemy import Connection, delete, insert, select, update

from cijie.core.annotation.work import Order, Sentence, clean_name
from cijie.core.errors import CijieError
from cijie.core.text.cuts import Cuts, cuts_of, with_cuts
from cijie.db.bulk import insert_rows
from cijie.db.database import Database
from cijie.db.schema.annotations import (
    annotations,
    annotators,
    project_sentences,
    projects,
    rulings,
)
from cijie.db.schema.base import now

MOST_ANNOTATORS = 20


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
    name: str
    started_from: str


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


class ProjectStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def check_names(self, name: str, people: Sequence[str]) -> None:
        """Refuse at once what `create` would refuse after the model's work."""
        _team(people)
        with self._database.reading() as connection:
            _free_name(connection, name)

    def create(
        self, name: str, origin: Origin, sentences: Sequence[Sentence], people: Sequence[str]
    ) -> Project:
        team = _team(people)
        queue = [(s.line, n, s.text, encode(cuts_of(s.start))) for n, s in enumerate(sentences)]
        with self._database.writing() as connection:
            new_project = insert(projects).values(
                token=uuid4().hex,
                name=_free_name(connection, name),
                source=origin.source,
                started_from=origin.started_from,
                made_with=origin.made_with,
                ordering=origin.order,
                seed=origin.seed,
                size=len(queue),
                created_at=now(),
            )
            project_id = connection.execute(new_project.returning(projects.c.id)).scalar_one()
            rows = ((project_id, *sentence) for sentence in queue)
            insert_rows(connection, project_sentences, project_sentences.c.keys(), rows)
            for person in team:
                enrol(connection, project_id, person)
            return get_project(connection, project_id)

    def all(self) -> list[Project]:
        """The newest first."""
        with self._database.reading() as connection:
            ids = connection.scalars(select(projects.c.id).order_by(projects.c.id.desc())).all()
            return [get_project(connection, project_id) for project_id in ids]

    def sentences(self, project_id: int) -> list[Sentence]:
        """In the order of the queue."""
        query = select(project_sentences).filter_by(project_id=project_id)
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(project_sentences.c.position)).all()
        return [Sentence(row.line, with_cuts(row.text, decode(row.start))) for row in rows]

    def rename(self, project_id: int, name: str) -> None:
        with self._database.writing() as connection:
            if get_project(connection, project_id).name != clean_name(name):
                renaming = update(projects).values(name=_free_name(connection, name))
                connection.execute(renaming.filter_by(id=project_id))

    def add_annotator(self, project_id: int, name: str) -> Annotator:
        with self._database.writing() as connection:
            return enrol(connection, project_id, name)

    def remove_annotator(self, annotator: Annotator) -> None:
        """Her work goes with her."""
        with self._database.writing() as connection:
            if get_project(connection, annotator.project_id).annotators == (annotator,):
                raise CijieError("A project needs at least one annotator.")
            connection.execute(delete(annotations).filter_by(annotator_id=annotator.id))
            connection.execute(delete(annotators).filter_by(id=annotator.id))

    def delete(self, project_id: int) -> None:
        team = select(annotators.c.id).filter_by(project_id=project_id)
        with self._database.writing() as connection:
            connection.execute(delete(annotations).where(annotations.c.annotator_id.in_(team)))
            for table in (rulings, annotators, project_sentences):
                connection.execute(delete(table).filter_by(project_id=project_id))
            connection.execute(delete(projects).filter_by(id=project_id))


def get_project(connection: Connection, project_id: int) -> Project:
    row = connection.execute(select(projects).filter_by(id=project_id)).first()
    if row is None:
        raise CijieError("That project has been deleted. Choose another.")
    team = select(annotators).filter_by(project_id=project_id).order_by(annotators.c.id)
    order = Order(row.ordering) if row.ordering else None
    origin = Origin(row.source, row.started_from, row.made_with, order, row.seed)
    people = tuple(Annotator(*person) for person in connection.execute(team))
    return Project(row.id, row.token, row.name, origin, row.size, people)


def enrol(connection: Connection, project_id: int, name: str) -> Annotator:
    project = get_project(connection, project_id)
    *_, name = _team([*(person.name for person in project.annotators), name])
    new_annotator = insert(annotators).values(
        project_id=project_id, name=name, started_from=project.origin.started_from
    )
    annotator_id = connection.execute(new_annotator.returning(annotators.c.id)).scalar_one()
    return Annotator(annotator_id, project_id, name, project.origin.started_from)


def encode(cuts: Iterable[int]) -> str:
    return " ".join(map(str, cuts))


def decode(cuts: str) -> Cuts:
    return tuple(map(int, cuts.split()))


def _team(people: Sequence[str]) -> list[str]:
    names = list(map(clean_name, people))
    if not 0 < len(names) <= MOST_ANNOTATORS:
        raise CijieError("Name 1 to {limit} annotators.", limit=MOST_ANNOTATORS)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise CijieError("Two annotators are called {name}. Change one.", name=repeated[0])
    return names


def _free_name(connection: Connection, wanted: str) -> str:
    name = clean_name(wanted)
    if connection.scalar(select(projects.c.id).filter_by(name=name)):
        raise CijieError("A project called {name} exists already. Choose another name.", name=name)
    return name
