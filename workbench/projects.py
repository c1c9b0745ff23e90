"""Annotation projects and who works on them."""

from collections.abc import Sequence

from cijie.core.annotation.planning import Plan, plan_sentences
from cijie.core.annotation.work import Order, Sentence
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.names import clean_name, is_renaming
from cijie.core.progress import Progress, unwatched
from cijie.db import projects
from cijie.db.database import Transaction
from cijie.db.projects import Annotator as Annotator
from cijie.db.projects import Origin as Origin
from cijie.db.projects import Project as Project
from cijie.db.projects import Workload as Workload
from cijie.workbench import texts
from cijie.workbench.workspace import Workspace

MOST_ANNOTATORS = 20


def listed(workspace: Workspace) -> list[Project]:
    """The newest first."""
    with workspace.reading() as transaction:
        return projects.list_projects(transaction)


def create(
    workspace: Workspace, name: str, origin: Origin, queue: Sequence[Sentence], team: Sequence[str]
) -> Project:
    with workspace.writing() as transaction:
        return begin(transaction, name, origin, queue, team)


def create_from_text(
    workspace: Workspace,
    name: str,
    team: Sequence[str],
    text: texts.StoredText,
    plan: Plan,
    engine: Engine,
    report: Progress = unwatched,
) -> Project:
    with workspace.reading() as transaction:  # refused now, and not after the model's work
        _free_name(transaction, name)
        _clean_team(team)
    lines = [record.segmentation or record.text for record in texts.records(workspace, text)]
    tools = (engine.model.name, *engine.provenance.dictionaries) if plan.criterion else ()
    seed = plan.seed if plan.order is Order.RANDOM else None
    origin = Origin(text.name, plan.start, ", ".join(filter(None, tools)), plan.order, seed)
    return create(workspace, name, origin, plan_sentences(plan, lines, engine, report), team)


def rename(workspace: Workspace, seen: Project, name: str) -> None:
    with workspace.writing() as transaction:
        if is_renaming(seen.name, current(transaction, seen).name, clean_name(name)):
            projects.rename_project(transaction, seen.id, _free_name(transaction, name))


def add_annotator(workspace: Workspace, project: Project, name: str) -> Annotator:
    with workspace.writing() as transaction:
        return enrol(transaction, current(transaction, project), name)


def workload(workspace: Workspace, people: Sequence[Annotator]) -> Workload:
    """What deleting them would take along, to be shown first."""
    with workspace.reading() as transaction:
        return projects.read_workload(transaction, people)


def remove_annotator(workspace: Workspace, annotator: Annotator, seen: Workload) -> None:
    with workspace.writing() as transaction:
        if len(project_of(transaction, annotator).annotators) == 1:
            raise CijieError("A project needs at least one annotator.")
        _require_workload(transaction, [annotator], seen)
        projects.delete_annotator(transaction, annotator)


def delete(workspace: Workspace, project: Project, seen: Workload) -> None:
    with workspace.writing() as transaction:
        project = current(transaction, project)
        _require_workload(transaction, project.annotators, seen)
        projects.delete_project(transaction, project)


def current(transaction: Transaction, seen: Project | Annotator) -> Project:
    """The project as it is now, and never another that has taken its number."""
    token = seen.token if isinstance(seen, Project) else seen.project_token
    if found := projects.list_projects(transaction, token):
        return found[0]
    raise CijieError("That project has been deleted. Choose another.")


def project_of(transaction: Transaction, annotator: Annotator) -> Project:
    project = current(transaction, annotator)
    if annotator not in project.annotators:
        raise CijieError("{name} is no longer an annotator of this project.", name=annotator.name)
    return project


def begin(
    transaction: Transaction,
    name: str,
    origin: Origin,
    queue: Sequence[Sentence],
    team: Sequence[str],
) -> Project:
    project = projects.insert_project(transaction, _free_name(transaction, name), origin, queue)
    for person in _clean_team(team):
        projects.insert_annotator(transaction, project, person)
    return current(transaction, project)


def enrol(transaction: Transaction, project: Project, name: str) -> Annotator:
    *_, name = _clean_team([*(person.name for person in project.annotators), name])
    projects.insert_annotator(transaction, project, name)
    return current(transaction, project).annotators[-1]


def _require_workload(
    transaction: Transaction, people: Sequence[Annotator], seen: Workload
) -> None:
    if projects.read_workload(transaction, people) != seen:
        raise CijieError("Work has been saved there meanwhile, so nothing was deleted. Look again.")


def _clean_team(people: Sequence[str]) -> list[str]:
    names = list(map(clean_name, people))
    if not 0 < len(names) <= MOST_ANNOTATORS:
        raise CijieError("Name 1 to {limit} annotators.", limit=MOST_ANNOTATORS)
    if repeated := [name for name in names if names.count(name) > 1]:
        raise CijieError("Two annotators are called {name}. Change one.", name=repeated[0])
    return names


def _free_name(transaction: Transaction, wanted: str) -> str:
    name = clean_name(wanted)
    if any(project.name == name for project in projects.list_projects(transaction)):
        raise CijieError("A project called {name} exists already. Choose another name.", name=name)
    return name
