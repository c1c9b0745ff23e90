"""From everyone's work to one gold. Blindness is kept here.

A `viewer` is the annotator who asks. She gets nobody else's cuts of a sentence that she has not
finished herself. Without one, a third person asks, who sees all that is disputed.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from cijie.core.annotation.adjudication import Dispute, Ruling, adjudicate
from cijie.core.annotation.work import Annotation, finished, gold_of
from cijie.core.errors import CijieError
from cijie.core.formats.records import Record
from cijie.core.scoring.agreement import Agreement, agreement
from cijie.core.text.cuts import Cuts, inside
from cijie.core.text.segmentation import Segmentation
from cijie.db import annotations
from cijie.db.database import Transaction
from cijie.workbench.projects import Annotator, Project, current, project_of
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


def own(workspace: Workspace, annotator: Annotator) -> Gold:
    """Less what she is unsure of."""
    with workspace.reading() as transaction:
        project_of(transaction, annotator)
        saved = annotations.read_saved(transaction, annotator).values()
    return Gold(annotator.name, (annotator,), gold_of(saved))


def adjudicated(workspace: Workspace, project: Project, viewer: Annotator | None) -> Gold:
    with workspace.reading() as transaction:
        project, work = _work(transaction, project, viewer)
        whole = adjudicate(work, annotations.read_rulings(transaction, project.id)).gold
    visible = finished(work[viewer.name]) if viewer else whole
    by_line = {line: sentence for line, sentence in whole.items() if line in visible}
    return Gold(None, project.annotators, by_line, len(whole) - len(by_line))


def agreement_in(workspace: Workspace, project: Project) -> Agreement:
    """Figures only, so it is the same for every viewer."""
    with workspace.reading() as transaction:
        _, work = _work(transaction, project)
    return agreement({name: finished(saved) for name, saved in work.items()})


def disputes(workspace: Workspace, project: Project, viewer: Annotator | None) -> DisputeQueue:
    with workspace.reading() as transaction:
        _, work = _work(transaction, project, viewer)
        rulings = annotations.read_rulings(transaction, project.id)
    result = adjudicate(work, rulings)
    visible = {d.key: d for d in result.disputes if viewer is None or viewer.name in d.versions}
    settled = {k: cuts for k, d in visible.items() if (cuts := d.settled_by(rulings)) is not None}
    ruled = [(visible[key], settled[key]) for key in reversed(rulings) if key in settled]
    unruled = [dispute for key, dispute in visible.items() if key not in settled]
    return DisputeQueue(unruled, ruled, len(result.gold), result.waiting)


def rule(workspace: Workspace, project: Project, dispute: Dispute, cuts: Iterable[int]) -> None:
    """A ruling is stored beside the annotators' work, never in it."""
    wanted = inside(sorted(set(cuts)), dispute.span)
    with workspace.writing() as transaction:
        if not _is_ruled(transaction, project, dispute, wanted):
            ruling = Ruling(wanted, frozenset(dispute.versions))
            annotations.write_ruling(transaction, project.id, dispute.key, ruling)


def reopen(workspace: Workspace, project: Project, dispute: Dispute, seen: Cuts) -> None:
    with workspace.writing() as transaction:
        if _is_ruled(transaction, project, dispute, seen):
            annotations.delete_ruling(transaction, project.id, dispute.key)


def _is_ruled(transaction: Transaction, project: Project, seen: Dispute, cuts: Cuts) -> bool:
    """Whether the dispute is ruled so. If it is ruled otherwise, or has changed, that is said."""
    _, work = _work(transaction, project, line=seen.line)
    as_seen = {seen.key: Ruling(cuts, frozenset(seen.versions))}
    dispute = next(
        (d for d in adjudicate(work, {}).disputes if d.settled_by(as_seen) is not None), None
    )
    if dispute is None:
        raise CijieError("These readings have changed meanwhile, so nothing was done. Look again.")
    ruled = dispute.settled_by(annotations.read_rulings(transaction, project.id))
    if ruled is not None and ruled != cuts:
        raise CijieError(
            "Someone has just ruled {words} here. Reopen that ruling to change it.",
            words=" | ".join(dispute.words(ruled)),
        )
    return ruled is not None


def _work(
    transaction: Transaction,
    seen: Project,
    viewer: Annotator | None = None,
    line: int | None = None,
) -> tuple[Project, dict[str, list[Annotation]]]:
    project = project_of(transaction, viewer) if viewer else current(transaction, seen)
    read = annotations.read_saved
    return project, {p.name: list(read(transaction, p, line).values()) for p in project.annotators}
