"""Annotators' work and the rulings on it."""

from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, insert, select, union

from cijie.core.annotation.adjudication import Ruling
from cijie.core.annotation.work import Annotation, SentenceStatus
from cijie.core.text.cuts import cuts_of, with_cuts
from cijie.db.accounts.register import name_of
from cijie.db.projects import Annotator, Project, decode, encode
from cijie.db.schema.annotations import annotations, assignments, project_sentences, rulings
from cijie.db.schema.base import now
from cijie.db.teams import record_amendment


def read_annotations(
    connection: Connection, annotator: Annotator, positions: Collection[int] | None = None
) -> dict[int, Annotation]:
    """By position in the queue, in the text's order."""
    wanted = [] if positions is None else [project_sentences.c.position.in_(positions)]
    return _read(connection, annotator, *wanted)


def read_saved(
    connection: Connection, annotator: Annotator, line: int | None = None
) -> dict[int, Annotation]:
    wanted = annotations.c.line.is_not(None) if line is None else annotations.c.line == line
    return _read(connection, annotator, wanted)


def read_statuses(
    connection: Connection, project: Project, annotator: Annotator
) -> list[SentenceStatus | None]:
    """For each position in the queue. None is a sentence outside her share."""
    statuses = [None if project.overlap else SentenceStatus.UNSEEN] * project.size
    for position, _, status in _standing(connection, annotator, whole_queue=False):
        statuses[position] = status
    return statuses


def read_share(
    connection: Connection, project: Project, annotator: Annotator
) -> dict[int, SentenceStatus]:
    """The sentences that are allotted to her or that she has saved, by line."""
    standing = _standing(connection, annotator, whole_queue=project.overlap is None)
    return {line: status for _, line, status in standing}


def write_annotation(connection: Connection, annotator: Annotator, annotation: Annotation) -> None:
    key = {"annotator_id": annotator.id, "line": annotation.line}
    removal = delete(annotations).filter_by(**key).returning(*annotations.c["cuts", "status"])
    before = connection.execute(removal).one_or_none()
    values = {
        "start": encode(cuts_of(annotation.start)),
        "cuts": encode(cuts_of(annotation.segmentation)),
        "status": annotation.status.value,
        "note": annotation.note,
        "revision": annotation.revision,
        "saved_at": now(),
    }
    connection.execute(insert(annotations), key | values)
    if before is None or not SentenceStatus(before.status).is_finished:
        return
    if before.cuts != values["cuts"] or not annotation.status.is_finished:
        record_amendment(connection, annotator, annotation.line)


def read_rulings(connection: Connection, project_id: int) -> dict[str, Ruling]:
    """By the dispute's key, the oldest first."""
    query = select(rulings, name_of(rulings.c.made_by).label("judge"))
    rows = connection.execute(
        query.where(rulings.c.project_id == project_id).order_by(rulings.c.ruled_at)
    )
    return {r.dispute: Ruling(decode(r.cuts), frozenset(r.parties), r.judge) for r in rows}


def write_ruling(
    connection: Connection, project_id: int, dispute: str, ruling: Ruling, account_id: int | None
) -> None:
    delete_ruling(connection, project_id, dispute)
    values = {"cuts": encode(ruling.cuts), "parties": sorted(ruling.parties), "ruled_at": now()}
    connection.execute(
        insert(rulings).values(project_id=project_id, dispute=dispute, made_by=account_id, **values)
    )


def delete_ruling(connection: Connection, project_id: int, dispute: str) -> None:
    connection.execute(delete(rulings).filter_by(project_id=project_id, dispute=dispute))


def _standing(
    connection: Connection, annotator: Annotator, *, whole_queue: bool
) -> Iterator[tuple[int, int, SentenceStatus]]:
    sentences = project_sentences.c
    query = select(sentences.position, sentences.line, annotations.c.status)
    query = query.outerjoin(annotations, _belongs_to(annotator))
    query = query.where(sentences.project_id == annotator.project_id)
    if not whole_queue:
        hers = (
            select(t.c.line).filter_by(annotator_id=annotator.id)
            for t in (annotations, assignments)
        )
        query = query.where(sentences.line.in_(union(*hers)))
    for position, line, status in connection.execute(query):
        yield position, line, SentenceStatus(status or SentenceStatus.UNSEEN)


def _belongs_to(annotator: Annotator) -> ColumnElement[bool]:
    return and_(
        annotations.c.annotator_id == annotator.id, annotations.c.line == project_sentences.c.line
    )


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
