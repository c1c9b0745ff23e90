"""From everyone's work to one gold. Each use gives only the lines that `roles.sight` allows.

A `viewer` is the name under which someone works who is no annotator by her account.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cijie.core.annotation.adjudication import Adjudication, Dispute, Ruling, adjudicate
from cijie.core.annotation.work import Annotation, finished, gold_of
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.scoring.agreement import Agreement, agreement
from cijie.core.text.cuts import Cuts, inside
from cijie.core.text.segmentation import Segmentation
from cijie.db import annotations
from cijie.db.database import Transaction
from cijie.db.teams import ProjectAction
from cijie.workbench.person import NotPermittedError
from cijie.workbench.projects import Annotator, Project, log
from cijie.workbench.roles import Role, Roles, enter, open_work, sight
from cijie.workbench.workspace import Workspace


@dataclass(frozen=True)
class Gold:
    annotator: str | None  # None where it is the project's
    makers: tuple[Annotator, ...]
    by_line: dict[int, Segmentation]  # in the text's order
    withheld: int = 0  # sentences that the viewer has yet to finish

    @property
    def sentences(self) -> list[Segmentation]:
        return list(self.by_line.values())

    def records(self, source: str) -> list[Record]:
        return [Record(s.text, source, line, segmentation=s) for line, s in self.by_line.items()]


@dataclass(frozen=True)
class DisputeQueue:
    open: list[Dispute]  # in the text's order
    ruled: list[tuple[Dispute, Cuts]]  # the latest first
    gold_sentences: int
    waiting: int  # sentences that only one annotator has finished
    judges: dict[str, str]  # the account behind each ruling, by its dispute's key


def own(workspace: Workspace, annotator: Annotator) -> Gold:
    """Less what she is unsure of."""
    with workspace.reading() as transaction:
        open_work(transaction, workspace.person, annotator, Roles.may_read)
        saved = annotations.read_saved(transaction, annotator).values()
    return Gold(annotator.name, (annotator,), gold_of(saved))


def adjudicated(workspace: Workspace, project: Project, viewer: Annotator | None) -> Gold:
    with workspace.reading() as transaction:
        roles = enter(transaction, workspace.person, project)
        sees = sight(transaction, roles, viewer)
        rulings = annotations.read_rulings(transaction, project.id)
        whole = _adjudicate(transaction, roles.project, rulings).gold
    by_line = {line: sentence for line, sentence in whole.items() if sees(line)}
    return Gold(None, roles.project.annotators, by_line, len(whole) - len(by_line))


def agreement_in(workspace: Workspace, project: Project) -> Agreement:
    """Figures only, so it is the same for every viewer."""
    with workspace.reading() as transaction:
        work = _work(transaction, enter(transaction, workspace.person, project).project)
    return agreement({name: finished(saved.values()) for name, saved in work.items()})


def disputes(workspace: Workspace, project: Project, viewer: Annotator | None) -> DisputeQueue:
    with workspace.reading() as transaction:
        roles = enter(transaction, workspace.person, project)
        sees = sight(transaction, roles, viewer)
        rulings = annotations.read_rulings(transaction, project.id)
        result = _adjudicate(transaction, roles.project, rulings)
    visible = {dispute.key: dispute for dispute in result.disputes if sees(dispute.line)}
    settled = {k: cuts for k, d in visible.items() if (cuts := d.settled_by(rulings)) is not None}
    ruled = [(visible[key], settled[key]) for key in reversed(rulings) if key in settled]
    unruled = [dispute for key, dispute in visible.items() if key not in settled]
    judges = {key: judge for key in settled if (judge := rulings[key].judge)}
    return DisputeQueue(unruled, ruled, len(result.gold), result.waiting, judges)


def rule(workspace: Workspace, project: Project, dispute: Dispute, cuts: Iterable[int]) -> None:
    """A ruling is stored beside the annotators' work, never in it."""
    wanted, person = inside(sorted(set(cuts)), dispute.span), workspace.person
    with workspace.writing() as transaction:
        roles = enter(transaction, person, project, Role.ADJUDICATOR)
        if not _is_ruled(transaction, roles, dispute, wanted):
            ruling = Ruling(wanted, frozenset(dispute.versions))
            annotations.write_ruling(
                transaction, project.id, dispute.key, ruling, person.account_id
            )


def reopen(workspace: Workspace, project: Project, dispute: Dispute, seen: Cuts) -> None:
    with workspace.writing() as transaction:
        roles = enter(transaction, workspace.person, project, Role.ADJUDICATOR)
        if _is_ruled(transaction, roles, dispute, seen):
            annotations.delete_ruling(transaction, project.id, dispute.key)
            log(transaction, roles, ProjectAction.REOPEN, str(dispute.line))


def _is_ruled(transaction: Transaction, roles: Roles, seen: Dispute, cuts: Cuts) -> bool:
    """Whether the dispute is ruled so. If it is ruled otherwise, or has changed, that is said."""
    if not sight(transaction, roles)(seen.line):
        raise NotPermittedError("Finish that sentence yourself before you rule on it.")
    as_seen = {seen.key: Ruling(cuts, frozenset(seen.versions))}
    found = _adjudicate(transaction, roles.project, {}, seen.line).disputes
    dispute = next((d for d in found if d.settled_by(as_seen) is not None), None)
    if dispute is None:
        raise CijieError("These readings have changed meanwhile, so nothing was done. Look again.")
    ruled = dispute.settled_by(annotations.read_rulings(transaction, roles.project.id))
    if ruled is not None and ruled != cuts:
        raise CijieError(
            "Someone has just ruled {words} here. Reopen that ruling to change it.",
            words=" | ".join(dispute.words(ruled)),
        )
    return ruled is not None


def _adjudicate(
    transaction: Transaction,
    project: Project,
    rulings: Mapping[str, Ruling],
    line: int | None = None,
) -> Adjudication:
    work, overlap = _work(transaction, project, line), project.overlap
    single = {
        item.line
        for saved in work.values()
        for position, item in saved.items()
        if overlap and overlap.wanted_at(position) == 1
    }
    return adjudicate({name: saved.values() for name, saved in work.items()}, rulings, single)


def _work(
    transaction: Transaction, project: Project, line: int | None = None
) -> dict[str, dict[int, Annotation]]:
    return {a.name: annotations.read_saved(transaction, a, line) for a in project.annotators}
