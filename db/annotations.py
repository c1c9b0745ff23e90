"""Annotators' work and the rulings on it. No save replaces a version that its author never saw."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, insert, select, update

from cijie.core.annotation.adjudication import Dispute, adjudicate
from cijie.core.annotation.exchange import Exchange, match_sentences
from cijie.core.annotation.work import Annotation, Edit, SentenceStatus, gold_of
from cijie.core.errors import CijieError
from cijie.core.text.cuts import Cuts, cuts_of, inside, with_cuts
from cijie.core.text.segmentation import Segmentation
from cijie.db.database import Database
from cijie.db.projects import Annotator, Project, ProjectStore, decode, encode, enrol, get_project
from cijie.db.schema.annotations import annotations, annotators, project_sentences, rulings
from cijie.db.schema.base import now

_IS_SAVED = annotations.c.line.is_not(None)


@dataclass(frozen=True)
class GoldSet:
    project_id: int
    annotator: str | None  # None stands for the project's adjudicated gold
    name: str


@dataclass(frozen=True)
class WorkImport:
    added: int
    same: int
    different: int  # saved in another form: replaced only on request
    foreign: int  # not in this project


class AnnotationStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._projects = ProjectStore(database)

    def at(self, annotator: Annotator, positions: Collection[int]) -> dict[int, Annotation]:
        """By position in the queue. An unseen sentence has its starting cuts."""
        with self._database.reading() as connection:
            return _read(connection, annotator, project_sentences.c.position.in_(positions))

    def saved(self, annotator: Annotator) -> dict[int, Annotation]:
        """By position in the queue, in the text's order."""
        with self._database.reading() as connection:
            return _read(connection, annotator, _IS_SAVED)

    def statuses(self, project: Project, annotator: Annotator) -> list[SentenceStatus]:
        """For each position in the queue."""
        query = select(project_sentences.c.position, annotations.c.status).where(
            project_sentences.c.project_id == project.id, _belongs_to(annotator)
        )
        statuses = [SentenceStatus.UNSEEN] * project.size
        with self._database.reading() as connection:
            for position, status in connection.execute(query):
                statuses[position] = SentenceStatus(status)
        return statuses

    def save(self, annotator: Annotator, edits: Iterable[Edit]) -> list[Edit]:
        """Returns the edits that were refused because the sentence had changed meanwhile."""
        refused = []
        with self._database.writing() as connection:
            _require(connection, annotator)
            for edit in edits:
                found = _read(connection, annotator, project_sentences.c.position == edit.position)
                saved = found[edit.position]
                edited = edit.applied_to(saved)
                if saved.revision in edit.follows:
                    _write(connection, annotator, edited)
                elif edited != saved:
                    refused.append(edit)
        return refused

    def revise(self, annotator: Annotator, changed: Sequence[Annotation]) -> list[Annotation]:
        """Save all or none. Each names the revision that it replaces, and gets a new one."""
        revised = [replace(item, revision=uuid4().hex) for item in changed]
        query = select(annotations.c.line, annotations.c.revision)
        with self._database.writing() as connection:
            rows = connection.execute(query.filter_by(annotator_id=annotator.id))
            current = {row.line: row.revision for row in rows}
            if any(current.get(item.line) != item.revision for item in changed):
                raise CijieError(
                    "One of these sentences has been edited meanwhile, so nothing was changed. "
                    "Look again."
                )
            for item in revised:
                _write(connection, annotator, item)
        return revised

    def export(self, project: Project, annotator: Annotator | None) -> Exchange:
        """One annotator's work or, without one, a task that shows nobody's."""
        if annotator is None:
            task = list(map(Annotation.unseen, self._projects.sentences(project.id)))
            return Exchange(project.name, project.origin.started_from, None, task)
        with self._database.reading() as connection:
            queue = [item for _, item in sorted(_read(connection, annotator).items())]
        return Exchange(project.name, annotator.started_from, annotator.name, queue)

    def receive(
        self,
        project_id: int,
        exchange: Exchange,
        name: str,
        *,
        overwrite: bool = False,
        dry_run: bool = False,
    ) -> WorkImport:
        """Take a file's work as that of `name`, who joins the project if she is new to it."""
        done = [item for item in exchange.annotations if item.status is not SentenceStatus.UNSEEN]
        matched = match_sentences(done, self._projects.sentences(project_id))
        with self._database.writing() as connection:
            annotator = get_project(connection, project_id).annotator(name)
            found = _read(connection, annotator, _IS_SAVED).values() if annotator else ()
            saved = {item.line: item for item in found if item.status is not SentenceStatus.UNSEEN}
            new = [item for item in matched if item.line not in saved]
            different = [item for item in matched if saved.get(item.line, item) != item]
            if matched and not dry_run:
                annotator = annotator or enrol(connection, project_id, name)
                if not saved:
                    start = update(annotators).values(started_from=exchange.started_from)
                    connection.execute(start.filter_by(id=annotator.id))
                for item in new + different if overwrite else new:
                    _write(connection, annotator, replace(item, revision=uuid4().hex))
        same = len(matched) - len(new) - len(different)
        return WorkImport(len(new), same, len(different), len(done) - len(matched))

    def work(self, project_id: int) -> dict[str, list[Annotation]]:
        """Each annotator's saved sentences, in the text's order."""
        with self._database.reading() as connection:
            return {
                person.name: list(_read(connection, person, _IS_SAVED).values())
                for person in get_project(connection, project_id).annotators
            }

    def rulings(self, project_id: int) -> dict[str, Cuts]:
        """By the dispute's key, the oldest first."""
        query = select(rulings).filter_by(project_id=project_id).order_by(rulings.c.ruled_at)
        with self._database.reading() as connection:
            return {row.dispute: decode(row.cuts) for row in connection.execute(query)}

    def rule(self, project_id: int, dispute: Dispute, cuts: Iterable[int]) -> None:
        key = {"project_id": project_id, "dispute": dispute.key}
        ruling = encode(inside(sorted(set(cuts)), dispute.span))
        with self._database.writing() as connection:
            get_project(connection, project_id)
            earlier = connection.scalar(select(rulings.c.cuts).filter_by(**key))
            if earlier is None:
                connection.execute(insert(rulings).values(**key, cuts=ruling, ruled_at=now()))
            elif earlier != ruling:
                raise CijieError(
                    "Someone has just ruled {words} here. Reopen that ruling to change it.",
                    words=" | ".join(dispute.words(decode(earlier))),
                )

    def reopen(self, project_id: int, dispute: Dispute) -> None:
        key = {"project_id": project_id, "dispute": dispute.key}
        with self._database.writing() as connection:
            connection.execute(delete(rulings).filter_by(**key))

    def gold_sets(self) -> list[GoldSet]:
        sets = []
        for project in self._projects.all():
            sets.append(GoldSet(project.id, None, project.name))
            if len(project.annotators) > 1:
                names = (person.name for person in project.annotators)
                sets += [GoldSet(project.id, name, f"{project.name} · {name}") for name in names]
        return sets

    def gold_by_line(self, project_id: int, annotator: str | None) -> dict[int, Segmentation]:
        """In the text's order. One annotator's gold leaves out what she is unsure of."""
        work = self.work(project_id)
        if annotator is not None:
            return gold_of(work.get(annotator, ()))
        return adjudicate(work, self.rulings(project_id)).gold

    def gold(self, project_id: int, annotator: str | None = None) -> list[Segmentation]:
        return list(self.gold_by_line(project_id, annotator).values())


def _belongs_to(annotator: Annotator) -> ColumnElement[bool]:
    return and_(
        annotations.c.annotator_id == annotator.id, annotations.c.line == project_sentences.c.line
    )


def _require(connection: Connection, annotator: Annotator) -> None:
    found = get_project(connection, annotator.project_id).annotator(annotator.name)
    if found is None or found.id != annotator.id:
        raise CijieError("{name} is no longer an annotator of this project.", name=annotator.name)


def _read(
    connection: Connection, annotator: Annotator, *conditions: ColumnElement[bool]
) -> dict[int, Annotation]:
    own = annotations.c
    query = (
        select(project_sentences, own.start.label("own_start"))
        .add_columns(own.cuts, own.status, own.note, own.revision)
        .outerjoin(annotations, _belongs_to(annotator))
        .where(project_sentences.c.project_id == annotator.project_id, *conditions)
        .order_by(project_sentences.c.line)
    )
    return {row.position: _annotation(row) for row in connection.execute(query)}


def _annotation(row: Row[Any]) -> Annotation:
    if row.status is None:
        start = with_cuts(row.text, decode(row.start))
        return Annotation(row.line, start, start, SentenceStatus.UNSEEN)
    start = with_cuts(row.text, decode(row.own_start))
    segmentation = start if row.cuts == row.own_start else with_cuts(row.text, decode(row.cuts))
    return Annotation(
        row.line, start, segmentation, SentenceStatus(row.status), row.note, row.revision
    )


def _write(connection: Connection, annotator: Annotator, annotation: Annotation) -> None:
    key = {"annotator_id": annotator.id, "line": annotation.line}
    connection.execute(delete(annotations).filter_by(**key))
    values = {
        "start": encode(cuts_of(annotation.start)),
        "cuts": encode(cuts_of(annotation.segmentation)),
        "status": annotation.status.value,
        "note": annotation.note,
        "revision": annotation.revision,
        "saved_at": now(),
    }
    connection.execute(insert(annotations), key | values)
