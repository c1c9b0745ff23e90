"""Annotation projects and who works on them."""

from collections.abc import Sequence

from cijie.core.annotation.planning import Plan, plan_sentences
from cijie.core.annotation.work import Order, Sentence
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.names import clean_name, is_renaming, unused_name
from cijie.core.progress import Progress, unwatched
from cijie.db import projects
from cijie.db.database import Transaction
from cijie.db.projects import Annotator as Annotator
from cijie.db.projects import Origin as Origin
from cijie.db.projects import Project as Project
from cijie.db.projects import Workload as Workload
from cijie.db.teams import ProjectAction, record_event, set_owner
from cijie.workbench import texts
from cijie.workbench.person import Account, NotPermittedError, Person
from cijie.workbench.roles import Role, Roles, enter
from cijie.workbench.workspace import Workspace

MOST_ANNOTATORS = 100

Team = Sequence[Account | str]  # a name alone is an annotator without an account


def listed(workspace: Workspace) -> list[Project]:
    """Those in which she has a role, the newest first."""
    with workspace.reading() as transaction:
        known = projects.list_projects(transaction)
    return [project for project in known if Roles(project, workspace.person).has(Role.MEMBER)]


def create(
    workspace: Workspace, name: str, origin: Origin, queue: Sequence[Sentence], team: Team
) -> Project:
    with workspace.writing() as transaction:
        return begin(transaction, workspace.person, name, origin, queue, team)


def create_from_text(
    workspace: Workspace,
    name: str,
    team: Team,
    text: texts.StoredText,
    plan: Plan,
    engine: Engine,
    report: Progress = unwatched,
) -> Project:
    with workspace.reading() as transaction:  # refused now, and not after the model's work
        _free_name(transaction, name, workspace.person.account_id)
        _names_for(team, [], workspace.person)
    lines = [record.segmentation or record.text for record in texts.records(workspace, text)]
    tools = (engine.model.name, *engine.provenance.dictionaries) if plan.criterion else ()
    seed = plan.seed if plan.order is Order.RANDOM else None
    origin = Origin(text.name, plan.start, ", ".join(filter(None, tools)), plan.order, seed)
    return create(workspace, name, origin, plan_sentences(plan, lines, engine, report), team)


def rename(workspace: Workspace, seen: Project, name: str) -> None:
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, seen, Role.OWNER)
        if is_renaming(seen.name, roles.project.name, clean_name(name)):
            name = _free_name(transaction, name, roles.project.ownership.owner_id)
            projects.rename_project(transaction, seen.id, name)
            log(transaction, roles, ProjectAction.RENAME, f"{seen.name} → {name}")


def add_annotator(workspace: Workspace, project: Project, name: str) -> Annotator:
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, project, Role.OWNER)
        return enrol(transaction, roles, [name]).annotators[-1]


def workload(
    workspace: Workspace, project: Project, annotator: Annotator | None = None
) -> Workload:
    """What deleting the annotator, or else the project, would take along, to be shown first."""
    with workspace.reading() as transaction:
        team = enter(transaction, workspace.person, project, Role.OWNER).project.annotators
        return projects.read_workload(transaction, [a for a in team if annotator in (None, a)])


def remove_annotator(workspace: Workspace, annotator: Annotator, seen: Workload) -> None:
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, annotator, Role.OWNER)
        label = roles.current(annotator).label
        if len(roles.project.annotators) == 1 and not workspace.person.account:
            raise CijieError("A project needs at least one annotator.")
        _require_workload(transaction, [annotator], seen)
        projects.delete_annotator(transaction, annotator)
        log(transaction, roles, ProjectAction.REMOVE_ANNOTATOR, label)


def delete(workspace: Workspace, project: Project, seen: Workload) -> None:
    with workspace.writing() as transaction:
        project = enter(transaction, workspace.person, project, Role.OWNER).project
        _require_workload(transaction, project.annotators, seen)
        projects.delete_project(transaction, project)


def begin(
    transaction: Transaction,
    person: Person,
    name: str,
    origin: Origin,
    queue: Sequence[Sentence],
    team: Team,
) -> Project:
    name = _free_name(transaction, name, person.account_id)
    roles = Roles(
        projects.insert_project(transaction, name, origin, queue, person.account_id), person
    )
    log(transaction, roles, ProjectAction.CREATE, name)
    return enrol(transaction, roles, team)


def enrol(transaction: Transaction, roles: Roles, team: Team) -> Project:
    names = _names_for(team, roles.project.annotators, roles.person)
    if any(isinstance(member, Account) for member in team):
        open_to_accounts(transaction, roles)
    for name, member in zip(names, team, strict=True):
        account_id = member.id if isinstance(member, Account) else None
        projects.insert_annotator(transaction, roles.project, name, account_id)
    if names:
        log(transaction, roles, ProjectAction.ADD_ANNOTATOR, ", ".join(names))
    return enter(transaction, roles.person, roles.project).project


def open_to_accounts(transaction: Transaction, roles: Roles, owner: Account | None = None) -> None:
    """Whoever first gives an account a role becomes the owner, unless she names another.

    Until then the passphrase opens the project, and with it nobody would be blind.
    """
    if roles.person.came_by_passphrase:
        raise NotPermittedError("This needs an account. Sign in with one.")
    if owner := owner or (None if roles.project.ownership.owner_id else roles.person.account):
        set_owner(transaction, roles.project, owner.id)
        log(transaction, roles, ProjectAction.HAND_OVER, owner.name)


def log(transaction: Transaction, roles: Roles, action: ProjectAction, subject: str) -> None:
    record_event(transaction, roles.project.id, roles.person.account_id, action, subject)


def _require_workload(
    transaction: Transaction, people: Sequence[Annotator], seen: Workload
) -> None:
    if projects.read_workload(transaction, people) != seen:
        raise CijieError("Work has been saved there meanwhile, so nothing was deleted. Look again.")


def _names_for(team: Team, there: Sequence[Annotator], person: Person) -> list[str]:
    """An account may begin a project before its annotators have theirs."""
    if not (0 if person.account else 1) <= len(there) + len(team) <= MOST_ANNOTATORS:
        raise CijieError("Name 1 to {limit} annotators.", limit=MOST_ANNOTATORS)
    names = [annotator.name for annotator in there]
    for member in team:
        name = (
            unused_name(member.name, names) if isinstance(member, Account) else clean_name(member)
        )
        if name in names:
            raise CijieError("Two annotators are called {name}. Change one.", name=name)
        names.append(name)
    return names[len(there) :]


def _free_name(transaction: Transaction, wanted: str, owner_id: int | None) -> str:
    name, known = clean_name(wanted), projects.list_projects(transaction)
    if any(other.name == name and other.ownership.owner_id == owner_id for other in known):
        raise CijieError("A project called {name} exists already. Choose another name.", name=name)
    return name
