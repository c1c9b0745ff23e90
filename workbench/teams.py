"""What a project's owner does with its team: roles, shares, progress and scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cijie.core.annotation.allotment import OverlapPlan, allot
from cijie.core.annotation.marking import Marks, lines_of, mark_work
from cijie.core.annotation.work import SentenceStatus
from cijie.core.errors import CijieError
from cijie.core.text.segmentation import Segmentation
from cijie.db import teams
from cijie.db.annotations import read_saved
from cijie.db.projects import read_lines, read_sentences
from cijie.db.teams import ProjectAction as ProjectAction
from cijie.db.teams import ProjectEvent as ProjectEvent
from cijie.workbench.person import Account
from cijie.workbench.projects import (
    MOST_ANNOTATORS,
    Annotator,
    Project,
    enrol,
    log,
    open_to_accounts,
)
from cijie.workbench.roles import Role, enter, sight
from cijie.workbench.workspace import Workspace


@dataclass(frozen=True)
class TeamProgress:
    statuses: dict[Annotator, Counter[SentenceStatus]]  # over each one's share
    understaffed: int  # sentences with fewer annotators than the overlap asks, since one has left


def add_annotators(workspace: Workspace, project: Project, accounts: Sequence[Account]) -> None:
    """All or none. One who is an annotator already stays as she is."""
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, project, Role.OWNER)
        there = {annotator.account for annotator in roles.project.annotators}
        enrol(transaction, roles, [new for new in dict.fromkeys(accounts) if new not in there])


def hand_name(workspace: Workspace, seen: Annotator, account: Account | None) -> None:
    """The annotator, with all her work and rulings, becomes this account, or a name again."""
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, seen, Role.OWNER)
        holder = roles.current(seen).account
        if holder == account:
            return
        if holder != seen.account:
            raise CijieError("The team has changed meanwhile, so nothing was done. Look again.")
        if account:
            if any(annotator.account == account for annotator in roles.project.annotators):
                raise CijieError(
                    "{name} is an annotator here already. Remove that annotator first.",
                    name=account.name,
                )
            open_to_accounts(transaction, roles)
        teams.set_account(transaction, seen.id, account.id if account else None)
        subject = f"{seen.name} → {account.name if account else '—'}"
        log(transaction, roles, ProjectAction.HAND_NAME, subject)


def set_adjudicator(
    workspace: Workspace, project: Project, account: Account, is_adjudicator: bool
) -> None:
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, project, Role.OWNER)
        if (account in roles.project.adjudicators) == is_adjudicator:
            return
        if not is_adjudicator:
            teams.delete_adjudicator(transaction, project, account.id)
            log(transaction, roles, ProjectAction.REMOVE_ADJUDICATOR, account.name)
            return
        if len(roles.project.adjudicators) >= MOST_ANNOTATORS:
            raise CijieError("A project has up to {limit} adjudicators.", limit=MOST_ANNOTATORS)
        open_to_accounts(transaction, roles)
        teams.insert_adjudicator(transaction, project, account.id)
        log(transaction, roles, ProjectAction.ADD_ADJUDICATOR, account.name)


def hand_over(workspace: Workspace, project: Project, account: Account) -> None:
    """To a new owner. The old one keeps only her other roles."""
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, project, Role.OWNER)
        if roles.project.ownership.owner_id != account.id:
            open_to_accounts(transaction, roles, owner=account)


def share_out(workspace: Workspace, seen: Project, overlap: OverlapPlan | None) -> None:
    """Without an overlap, everyone has every sentence. Nobody loses one that she has begun."""
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, seen, Role.OWNER)
        project, shares = roles.project, {}
        if project.annotators != seen.annotators or project.overlap not in (seen.overlap, overlap):
            raise CijieError("The team has changed meanwhile, so nothing was done. Look again.")
        if project.overlap != seen.overlap:  # this very call has been made
            return
        if overlap:
            if not (
                0 < overlap.annotators <= len(project.annotators) and 0 < overlap.percent <= 100
            ):
                raise CijieError(
                    "An overlap is 1 to 100 percent of the sentences, and 1 to {count} annotators.",
                    count=len(project.annotators),
                )
            queue = read_lines(transaction, project)
            shares = allot(queue, teams.read_begun(transaction, project), overlap)
        teams.write_shares(transaction, project, overlap, shares)
        each, percent = overlap or OverlapPlan(len(project.annotators))
        log(transaction, roles, ProjectAction.SHARE_OUT, f"{percent}% × {each}")


def progress(workspace: Workspace, project: Project) -> TeamProgress:
    with workspace.reading() as transaction:
        project = enter(transaction, workspace.person, project, Role.ADJUDICATOR).project
        counts, understaffed = teams.count_statuses(transaction, project), 0
        if overlap := project.overlap:
            holders = teams.count_holders(transaction, project)
            queue = enumerate(read_lines(transaction, project))
            understaffed = sum(holders[line] < overlap.wanted_at(at) for at, line in queue)
    return TeamProgress({person: counts[person.id] for person in project.annotators}, understaffed)


def scores(
    workspace: Workspace, project: Project, gold: Mapping[int, Segmentation]
) -> dict[Annotator, Marks]:
    """Everyone's work so far against a gold, which is given by line and matched by its text."""
    with workspace.reading() as transaction:
        roles = enter(transaction, workspace.person, project, Role.OWNER)
        matched = lines_of(gold, read_sentences(transaction, roles.project))
        # Scores on one sentence would tell an owner who annotates how the others cut it.
        sees = sight(transaction, roles)
        visible = {line: sentence for line, sentence in matched.items() if sees(line)}
        work = {person: read_saved(transaction, person) for person in roles.project.annotators}
    return {person: mark_work(saved.values(), visible) for person, saved in work.items()}


def amended(workspace: Workspace, project: Project) -> dict[Annotator, int]:
    """How many sentences each has changed after finishing them, when she could see others' cuts."""
    with workspace.reading() as transaction:
        project = enter(transaction, workspace.person, project).project
        counts = teams.count_amendments(transaction, project)
    return {person: counts[person.id] for person in project.annotators if counts[person.id]}


def history(workspace: Workspace, project: Project) -> list[ProjectEvent]:
    """Newest first."""
    with workspace.reading() as transaction:
        project = enter(transaction, workspace.person, project, Role.ADJUDICATOR).project
        return teams.list_events(transaction, project)
