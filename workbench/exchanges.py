"""Working apart: a task or an annotator's work, out as a file and in again."""

from dataclasses import dataclass, replace
from uuid import uuid4

from cijie.core.annotation.exchange import Exchange, match_sentences
from cijie.core.annotation.work import Annotation, SentenceStatus
from cijie.core.names import clean_name
from cijie.db.annotations import read_annotations, read_saved, write_annotation
from cijie.db.database import Transaction
from cijie.db.projects import read_sentences, set_start
from cijie.workbench.projects import Annotator, Origin, Project, begin, current, enrol, project_of
from cijie.workbench.workspace import Workspace


@dataclass(frozen=True)
class WorkImport:
    """A file's sentences against what is saved under a name."""

    added: list[Annotation]
    different: list[Annotation]  # saved in another form: replaced only on request
    same: int
    foreign: int  # not in this project
    is_first: bool  # whether nothing is saved under that name


def export(workspace: Workspace, project: Project, annotator: Annotator | None) -> Exchange:
    """One annotator's work or, without one, a task that shows nobody's."""
    with workspace.reading() as transaction:
        if annotator is None:
            task = map(
                Annotation.unseen, read_sentences(transaction, current(transaction, project))
            )
            return Exchange(project.name, project.origin.started_from, None, list(task))
        project_of(transaction, annotator)
        queue = [item for _, item in sorted(read_annotations(transaction, annotator).items())]
        return Exchange(project.name, annotator.started_from, annotator.name, queue)


def import_project(
    workspace: Workspace, exchange: Exchange, source: str, name: str, person: str
) -> Project:
    """A new project for `person`, with the work that the file holds. All or nothing."""
    origin = Origin(source, exchange.started_from)
    with workspace.writing() as transaction:
        project = begin(transaction, name, origin, exchange.sentences, [person])
        if exchange.annotator:
            _receive(transaction, project, exchange, exchange.annotator, overwrite=False)
        return current(transaction, project)


def preview(workspace: Workspace, project: Project, exchange: Exchange, name: str) -> WorkImport:
    with workspace.reading() as transaction:
        return _compare(transaction, current(transaction, project), exchange, name)


def receive(
    workspace: Workspace, project: Project, exchange: Exchange, name: str, overwrite: bool = False
) -> int:
    """Take a file's work as that of `name`, who joins if she is new. Returns how much was new."""
    with workspace.writing() as transaction:
        return _receive(transaction, current(transaction, project), exchange, name, overwrite)


def _compare(
    transaction: Transaction, project: Project, exchange: Exchange, name: str
) -> WorkImport:
    done = [item for item in exchange.annotations if item.status is not SentenceStatus.UNSEEN]
    matched = match_sentences(done, read_sentences(transaction, project))
    annotator = project.annotator(clean_name(name))
    found = read_saved(transaction, annotator).values() if annotator else ()
    saved = {item.line: item for item in found if item.status is not SentenceStatus.UNSEEN}
    added = [item for item in matched if item.line not in saved]
    different = [item for item in matched if saved.get(item.line, item) != item]
    same = len(matched) - len(added) - len(different)
    return WorkImport(added, different, same, len(done) - len(matched), not saved)


def _receive(
    transaction: Transaction, project: Project, exchange: Exchange, name: str, overwrite: bool
) -> int:
    found = _compare(transaction, project, exchange, name)
    if taken := found.added + found.different * overwrite:
        annotator = project.annotator(clean_name(name)) or enrol(transaction, project, name)
        if found.is_first:
            set_start(transaction, annotator.id, exchange.started_from)
        for item in taken:
            write_annotation(transaction, annotator, replace(item, revision=uuid4().hex))
    return len(taken)
