"""Own criteria: learned from a gold, kept in the database, and added to a model as rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cijie.core.criteria import BUILT_IN, OPEN, UNC, resolve, unknown
from cijie.core.errors import CijieError
from cijie.core.models.model import Model
from cijie.core.models.own.criterion import check_name
from cijie.core.models.own.folder import FIRST_BASE
from cijie.core.models.own.model import AdaptedModel
from cijie.core.models.terms import Terms
from cijie.core.progress import Progress, unwatched
from cijie.core.storage import criteria_folder, scratch_folder
from cijie.core.text.segmentation import Segmentation
from cijie.db.criteria import catalogue, folders
from cijie.db.criteria.catalogue import StoredCriterion as StoredCriterion
from cijie.db.criteria.folders import folder_for as folder_for
from cijie.db.criteria.intake import take_in
from cijie.db.database import Transaction
from cijie.db.schema.base import now
from cijie.trainer.adaptation.held_out import HeldOutScores
from cijie.trainer.adaptation.learning import adapt, check_gold
from cijie.workbench.jobs import Job
from cijie.workbench.person import Ownership, Person
from cijie.workbench.workspace import Workspace


@dataclass(frozen=True)
class Lesson:
    """What a criterion is to be learned from."""

    name: str
    gold: Sequence[Segmentation]
    source: str  # the project or the file that the gold is from
    model: str | Path = FIRST_BASE


def listed(workspace: Workspace) -> list[StoredCriterion]:
    """Hers and the shared ones, the oldest first."""
    stored, _ = take_in(workspace.require().database)
    return [criterion for criterion in stored if workspace.person.sees(criterion.ownership)]


def scopes(workspace: Workspace) -> tuple[str, ...]:
    """The rows to which a stored entry may be limited."""
    own = (stored.name for stored in listed(workspace))
    return tuple(dict.fromkeys((*BUILT_IN, *OPEN, *own, UNC)))


def in_use(workspace: Workspace) -> list[StoredCriterion]:
    """Her rows. Another account's is one only if she has switched it on."""
    person, seen = workspace.person, listed(workspace)
    others = {s.id for s in seen if s.ownership.owner_id not in (None, person.account_id)}
    if others:
        with workspace.reading() as transaction:
            others -= catalogue.switched_on(transaction, person.account_id)
    return [stored for stored in seen if stored.id not in others]


def switch(workspace: Workspace, seen: StoredCriterion, is_on: bool) -> None:
    with workspace.writing() as transaction:
        stored = _current(transaction, workspace.person, seen)
        catalogue.switch_criterion(transaction, stored.id, workspace.person.account_id, is_on)


def refused_folders(workspace: Workspace) -> dict[Path, CijieError]:
    """Why some criteria in the data folder are not in use. A damaged one must not stop the app."""
    return take_in(workspace.require().database)[1]


def added_to(workspace: Workspace, model: Model, names: Sequence[str] | None = None) -> Model:
    """The model with her criteria as further rows: those among `names`, or else those in use.

    If a name is nobody's, it gets all that suit it, for the caller to list as it refuses the name.
    """
    if workspace.person.is_guest or not (names is None or unknown(names, model.criteria)):
        return model
    usable = _by_name(listed(workspace) if names else in_use(workspace), workspace.person, model)
    if names and not unknown(names, [*model.criteria, *usable]):
        own = unknown(names, model.criteria)
        chosen = [usable[name] for name in resolve(own, list(usable))]
        rows = list(map(workspace.storage.criteria.open, chosen))
        # A result names the model that made it, and its terms.
        if len(own) == len(names) and all(row.base is rows[0].base for row in rows):
            model = rows[0].base
    else:
        wanted = (
            s for s in usable.values() if _suits(s, model) or any(map(s.is_called, names or ()))
        )
        chosen = [stored for stored in wanted if not fault(workspace, stored)]
        rows = list(map(workspace.storage.criteria.open, chosen))
    return AdaptedModel(model, rows, " ".join(s.folder for s in chosen)) if rows else model


def fault(workspace: Workspace, stored: StoredCriterion) -> CijieError | None:
    """Why it cannot be opened here, if so."""
    cache = workspace.require().criteria
    workspace.person.require_seeing(stored.ownership)
    try:
        cache.open(stored)
    except CijieError as error:
        return error
    return None


def learn(
    workspace: Workspace,
    lesson: Lesson,
    replacing: StoredCriterion | None,
    report: Progress = unwatched,
) -> HeldOutScores:
    """It takes the place only of the criterion that the user was shown."""
    person = workspace.person
    _check(workspace, lesson, replacing)
    with scratch_folder(criteria_folder()) as scratch:
        scores = adapt(lesson.gold, lesson.name, scratch / "learned", report, lesson.model)
        with workspace.writing() as transaction:
            replaced = _replaced(catalogue.list_criteria(transaction), person, lesson, replacing)
            ownership = replaced.ownership if replaced else person.ownership
            new_id = catalogue.insert_criterion(
                transaction, scratch / "learned", lesson.source, ownership, now()
            )
            if replaced:
                catalogue.pass_switches_on(transaction, replaced.id, new_id)
                _remove(transaction, replaced)
    with workspace.reading() as transaction:
        folders.link_missing(transaction)
    return scores


def start_learning(
    workspace: Workspace, lesson: Lesson, replacing: StoredCriterion | None
) -> Job[HeldOutScores]:
    _check(workspace, lesson, replacing)
    if (job := find_learning(workspace, lesson.name)) and job.is_active:
        raise _name_is_taken(lesson.name)
    return workspace.start_job(
        _job_key(lesson.name), lambda granted, report: learn(granted, lesson, replacing, report)
    )


def find_learning(workspace: Workspace, name: str) -> Job[HeldOutScores] | None:
    return workspace.find_job(_job_key(name))


def own_called(workspace: Workspace, name: str) -> StoredCriterion | None:
    """The one that learning under this name would replace."""
    hers = (stored for stored in listed(workspace) if workspace.person.owns(stored.ownership))
    return next((stored for stored in hers if stored.is_called(name)), None)


def export(workspace: Workspace, seen: StoredCriterion) -> bytes:
    """A ZIP archive of a model folder that works on any machine."""
    with workspace.reading() as transaction:
        return folders.archive(transaction, _current(transaction, workspace.person, seen))


def share(workspace: Workspace, seen: StoredCriterion, is_shared: bool) -> None:
    with workspace.writing() as transaction:
        stored = _current(transaction, workspace.person, seen)
        workspace.person.require_sharing(stored.ownership)
        if is_shared and any(
            other.is_called(stored.name) and other != stored and not other.ownership.is_private
            for other in catalogue.list_criteria(transaction)
        ):
            raise CijieError(
                "A shared criterion is called {name} already. Learn yours under another name.",
                name=stored.name,
            )
        catalogue.share_criterion(transaction, stored.id, is_shared)


def delete(workspace: Workspace, seen: StoredCriterion) -> None:
    with workspace.writing() as transaction:
        stored = _current(transaction, workspace.person, seen)
        workspace.person.require_managing(stored.ownership)
        _remove(transaction, stored)


def delete_refused(workspace: Workspace, folder: Path) -> None:
    refused = refused_folders(workspace)
    workspace.person.require_managing(Ownership())
    if folder not in refused:
        raise _has_changed()
    folders.remove_folder(folder)


def _by_name(
    offered: Sequence[StoredCriterion], person: Person, model: Model
) -> dict[str, StoredCriterion]:
    """Where two have one name, the model's row counts first, and then her own."""
    taken = {name.casefold() for name in model.criteria}
    found = {}
    for stored in sorted(offered, key=lambda s: not person.owns(s.ownership)):
        if stored.name.casefold() not in taken:
            taken.add(stored.name.casefold())
            found[stored.name] = stored
    return dict(sorted(found.items()))


def _suits(stored: StoredCriterion, model: Model) -> bool:
    """Unasked, a row must make a model neither slow nor less free to use."""
    if stored.base_kind == "bert":
        return stored.base_name == model.name
    return stored.terms != Terms.RESEARCH or model.manifest.terms != Terms.OPEN


def _check(workspace: Workspace, lesson: Lesson, seen: StoredCriterion | None) -> None:
    stored = listed(workspace)
    check_name(lesson.name)
    _replaced(stored, workspace.person, lesson, seen)
    check_gold(lesson.gold)


def _replaced(
    stored: Sequence[StoredCriterion], person: Person, lesson: Lesson, seen: StoredCriterion | None
) -> StoredCriterion | None:
    for rival in stored:
        if rival.is_called(lesson.name) and rival.ownership.shares_names_with(person.ownership):
            if not (seen and seen.identity == rival.identity and person.owns(rival.ownership)):
                raise _name_is_taken(lesson.name)
            return rival
    return None


def _remove(transaction: Transaction, stored: StoredCriterion) -> None:
    """Its folder goes before the commit, or it would be taken in again."""
    catalogue.delete_criterion(transaction, stored.id)
    if stored.ownership.owner_id is None:
        folders.remove_folders(stored)


def _current(transaction: Transaction, person: Person, seen: StoredCriterion) -> StoredCriterion:
    for stored in catalogue.list_criteria(transaction):
        if stored.identity == seen.identity:
            person.require_seeing(stored.ownership)
            return stored
    raise _has_changed()


def _job_key(name: str) -> tuple[str, str]:
    return "criterion", name.casefold()


def _name_is_taken(name: str) -> CijieError:
    return CijieError(
        "Someone is learning a criterion called {name}, or has done so. Look at it, or choose "
        "another name.",
        name=name,
    )


def _has_changed() -> CijieError:
    return CijieError("That criterion has been deleted or learned again meanwhile. Look again.")
