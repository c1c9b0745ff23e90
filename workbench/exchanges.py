"""Working apart: a task or an annotator's work, out as a file and in again."""

from dataclasses import dataclass

from cijie.core.annotation.exchange import Exchange, match_sentences
from cijie.core.annotation.work import Annotation, SentenceStatus
from cijie.core.errors import CijieError
from cijie.core.names import clean_name
from cijie.db.annotation_history import WorkAction, WorkChange, list_work_changes, write_work_change
from cijie.db.annotations import read_annotations, read_saved
from cijie.db.database import Transaction
from cijie.db.projects import read_sentences, set_start
from cijie.db.teams import set_account
from cijie.workbench.projects import Annotator, Origin, Project, begin, enrol
from cijie.workbench.roles import Role, Roles, enter, open_work
from cijie.workbench.workspace import Workspace


@dataclass(frozen=True)
class WorkImport:
    """A file's sentences against what is saved under a name."""

    name: str
    annotator: Annotator | None  # who has that name already
    added: list[Annotation]
    different: list[Annotation]  # saved in another form: replaced only on request
    rivals: list[str]  # the revisions of those other forms
    same: int | None  # None if she may not read that work: all that is saved is then `different`
    foreign: int  # not in this project
    held: int  # sentences saved under that name


def export(workspace: Workspace, project: Project, annotator: Annotator | None) -> Exchange:
    """One annotator's work or, without one, a task that shows nobody's."""
    with workspace.reading() as transaction:
        if annotator is None:
            project = enter(transaction, workspace.person, project).project
            task = map(Annotation.unseen, read_sentences(transaction, project))
            return Exchange(project.name, project.origin.started_from, None, list(task))
        open_work(transaction, workspace.person, annotator, Roles.may_read)
        queue = [item for _, item in sorted(read_annotations(transaction, annotator).items())]
        return Exchange(project.name, annotator.started_from, annotator.name, queue)


def import_project(
    workspace: Workspace, exchange: Exchange, source: str, name: str, person: str
) -> Project:
    """A new project for `person`, with the work that the file holds. All or nothing."""
    origin = Origin(source, exchange.started_from)
    with workspace.writing() as transaction:
        project = begin(transaction, workspace.person, name, origin, exchange.sentences, [person])
        set_account(transaction, project.annotators[0].id, workspace.person.account_id)
        if exchange.annotator:
            roles = enter(transaction, workspace.person, project)
            found = _compare(transaction, roles, exchange, exchange.annotator)
            _take(transaction, roles, exchange, source, found, overwrite=False)
        return enter(transaction, workspace.person, project).project


def preview(workspace: Workspace, project: Project, exchange: Exchange, name: str) -> WorkImport:
    with workspace.reading() as transaction:
        return _compare(transaction, enter(transaction, workspace.person, project), exchange, name)


def receive(
    workspace: Workspace,
    project: Project,
    exchange: Exchange,
    source: str,
    seen: WorkImport,
    *,
    merge: bool = False,
    overwrite: bool = False,
) -> WorkChange | None:
    """Do just what the preview showed. A name in use needs `merge`; a new one joins."""
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, project)
        found = _compare(transaction, roles, exchange, seen.name)
        if seen.annotator and not merge:
            raise CijieError("Two annotators are called {name}. Change one.", name=seen.name)
        if found != seen:
            raise CijieError(
                "The work of {name} has changed since the preview, so nothing was imported.",
                name=seen.name,
            )
        return _take(transaction, roles, exchange, source, seen, overwrite)


def imports(workspace: Workspace, project: Project) -> list[WorkChange]:
    """Those that she could undo, newest first."""
    with workspace.reading() as transaction:
        roles = enter(transaction, workspace.person, project)
        team = filter(roles.may_change, roles.project.annotators)
        changes = [change for person in team for change in list_work_changes(transaction, person)]
    return sorted((c for c in changes if c.action is not WorkAction.RECUT), key=lambda c: -c.id)


def _compare(transaction: Transaction, roles: Roles, exchange: Exchange, name: str) -> WorkImport:
    if annotator := roles.project.annotator(name := clean_name(name)):
        roles.require_work(annotator, Roles.may_change)
    else:
        roles.require(Role.OWNER)
    done = [item for item in exchange.annotations if item.status is not SentenceStatus.UNSEEN]
    matched = match_sentences(done, read_sentences(transaction, roles.project))
    found = read_saved(transaction, annotator).values() if annotator else ()
    saved = {item.line: item for item in found if item.status is not SentenceStatus.UNSEEN}
    added = [item for item in matched if item.line not in saved]
    known = [item for item in matched if item.line in saved]
    is_blind = annotator is not None and not roles.may_read(annotator)
    different = [item for item in known if is_blind or saved[item.line] != item]
    rivals = [saved[item.line].revision for item in different]
    same, foreign = None if is_blind else len(known) - len(different), len(done) - len(matched)
    return WorkImport(name, annotator, added, different, rivals, same, foreign, len(saved))


def _take(
    transaction: Transaction,
    roles: Roles,
    exchange: Exchange,
    source: str,
    found: WorkImport,
    overwrite: bool,
) -> WorkChange | None:
    if not (taken := found.added + found.different * overwrite):
        return None
    annotator = found.annotator or enrol(transaction, roles, [found.name]).annotators[-1]
    if not found.held:
        set_start(transaction, annotator.id, exchange.started_from)
    action = WorkAction.IMPORT if found.annotator else WorkAction.JOIN
    return write_work_change(transaction, roles.person.account_id, annotator, action, source, taken)
