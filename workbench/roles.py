"""Who may do what in a project, and whose cuts she may see. Every use of a project begins here."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from cijie.core.errors import CijieError
from cijie.db.annotations import read_share
from cijie.db.database import Transaction
from cijie.db.projects import Annotator, Project, list_projects
from cijie.workbench.person import NotPermittedError, Person

WorkRule = Callable[["Roles", Annotator], bool]


class Role(Enum):
    """Each can do all that those before it can, but only an annotator has work of her own."""

    MEMBER = auto()
    ADJUDICATOR = auto()
    OWNER = auto()


@dataclass(frozen=True)
class Roles:
    """Those of one person in one project. Pages ask it what to draw."""

    project: Project
    person: Person

    @property
    def annotator(self) -> Annotator | None:
        """The one that is her account."""
        account = self.person.account
        return next((a for a in self.project.annotators if account and a.account == account), None)

    def has(self, role: Role) -> bool:
        if self.person.manages(self.project.ownership):
            return True
        if self.person.account in self.project.adjudicators:
            return role is not Role.OWNER
        return role is Role.MEMBER and self.annotator is not None

    def may_read(self, annotator: Annotator) -> bool:
        """The whole of that work. An owner who annotates is as blind as anyone."""
        return annotator == self.annotator if self.annotator else self.has(Role.OWNER)

    def may_change(self, annotator: Annotator) -> bool:
        """Nobody writes in the name of another's account."""
        return annotator == self.annotator if annotator.account else self.has(Role.OWNER)

    def may_work_as(self, annotator: Annotator) -> bool:
        return self.may_read(annotator) and self.may_change(annotator)

    def require(self, role: Role) -> "Roles":
        if not self.has(Role.MEMBER):
            raise NotPermittedError("You have no role in this project. Ask its owner for one.")
        if not self.has(role):
            raise NotPermittedError(
                "Only the project's owner can do that."
                if role is Role.OWNER
                else "Only the project's owner and its adjudicators can do that."
            )
        return self

    def current(self, seen: Annotator) -> Annotator:
        for annotator in self.project.annotators:
            if annotator == seen:
                return annotator
        raise CijieError("{name} is no longer an annotator of this project.", name=seen.name)

    def require_work(self, seen: Annotator, rule: WorkRule) -> Annotator:
        """The annotator as she is now, if the rule lets this person at her work."""
        if not rule(self, annotator := self.current(seen)):
            raise NotPermittedError("That is the work of {name}, not yours.", name=seen.name)
        return annotator


def enter(
    transaction: Transaction, person: Person, seen: Project | Annotator, role: Role = Role.MEMBER
) -> Roles:
    """Her roles in the project as it is now, and never in another that has taken its number."""
    token = seen.token if isinstance(seen, Project) else seen.project_token
    if found := list_projects(transaction, token):
        return Roles(found[0], person).require(role)
    raise CijieError("That project has been deleted. Choose another.")


def open_work(
    transaction: Transaction, person: Person, annotator: Annotator, rule: WorkRule
) -> Project:
    roles = enter(transaction, person, annotator)
    roles.require_work(annotator, rule)
    return roles.project


def sight(
    transaction: Transaction, roles: Roles, viewer: Annotator | None = None
) -> Callable[[int], bool]:
    """Whether she may have others' cuts of a line: an annotator, only once she has finished it.

    One who also adjudicates has those outside her share too. An owner who does not annotate has
    all, unless she chooses to be as blind as `viewer`.
    """
    blind = roles.annotator or (viewer and roles.require_work(viewer, Roles.may_read))
    if blind is None:
        return lambda _: True
    share = read_share(transaction, roles.project, blind)
    sees_the_rest = blind == roles.annotator and roles.has(Role.ADJUDICATOR)
    return lambda line: share[line].is_finished if line in share else sees_the_rest
