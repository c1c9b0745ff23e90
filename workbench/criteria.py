"""The criteria kept in the data folder, which the app shows as rows of every model."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from cijie.core.criteria import resolve, unknown
from cijie.core.errors import CijieError
from cijie.core.models.loading import load_model
from cijie.core.models.manifest import MANIFEST, Manifest
from cijie.core.models.model import Model
from cijie.core.models.own.criterion import OwnCriterion, check_name
from cijie.core.models.own.folder import KIND
from cijie.core.models.own.model import AdaptedModel
from cijie.core.progress import Progress, unwatched
from cijie.core.storage import data_folder
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.adaptation.learning import HeldOutScores, adapt, check_gold
from cijie.workbench.jobs import Job
from cijie.workbench.workspace import Workspace

_PREFIX = "own-"  # so that no name, such as CON, is one that Windows reserves


@dataclass(frozen=True)
class StoredCriterion:
    folder: Path
    criterion: OwnCriterion
    report: HeldOutScores
    checksum: str


def folder_for(name: str) -> Path:
    check_name(name)
    return data_folder() / "criteria" / f"{_PREFIX}{name.casefold().replace('.', '%')}"


def listed(workspace: Workspace) -> tuple[list[StoredCriterion], dict[Path, CijieError]]:
    """Those that work, and why the others do not: one damaged folder must not stop the app."""
    workspace.require()
    working, damaged = [], {}
    for path in sorted((data_folder() / "criteria").glob(f"[!.]*/{MANIFEST}")):
        try:
            working.append(_open(path.parent, path.stat().st_mtime_ns))
        except CijieError as error:
            damaged[path.parent] = error
        except FileNotFoundError:
            continue  # it is being replaced or deleted
    return working, damaged


def added_to(workspace: Workspace, model: Model, names: Sequence[str] | None = None) -> Model:
    """The model with the criteria that this person may use, or the named ones, as further rows."""
    usable = [] if workspace.person.is_guest else listed(workspace)[0]
    taken = {name.casefold() for name in model.criteria}
    stored = [s for s in usable if s.criterion.name.casefold() not in taken]
    if names is not None:
        available = [*model.criteria, *(s.criterion.name for s in stored)]
        # A name that is nobody's is for the caller to refuse, who then lists all the choices.
        if not unknown(names, available):
            wanted = resolve(unknown(names, model.criteria), available)
            stored = [s for s in stored if s.criterion.name in wanted]
    if not stored:
        return model
    checksum = " ".join(f"{s.criterion.name}:{s.checksum}" for s in stored)
    return AdaptedModel(model, [s.criterion for s in stored], checksum)


def learn(
    workspace: Workspace,
    gold: Sequence[Segmentation],
    name: str,
    report: Progress = unwatched,
    folder: Path | None = None,
) -> HeldOutScores:
    """Without a folder it is kept for the app, in place of any criterion of the same name."""
    workspace.require()
    return adapt(gold, name, folder or folder_for(name), report)


def start_learning(
    workspace: Workspace, gold: Sequence[Segmentation], name: str, replacing: str | None
) -> Job[HeldOutScores]:
    """It replaces only the criterion whose checksum the user was shown."""
    held = next((s.checksum for s in listed(workspace)[0] if s.folder == folder_for(name)), None)
    if held not in (None, replacing) or ((job := find_learning(workspace, name)) and job.is_active):
        raise CijieError(
            "Someone is learning a criterion called {name}, or has done so. Look at it, or choose "
            "another name.",
            name=name,
        )
    check_gold(gold)
    return workspace.start_job(folder_for(name), lambda own, report: learn(own, gold, name, report))


def find_learning(workspace: Workspace, name: str) -> Job[HeldOutScores] | None:
    return workspace.find_job(folder_for(name))


def delete(workspace: Workspace, folder: Path, seen_checksum: str | None = None) -> None:
    """A damaged one has no checksum."""
    working, damaged = listed(workspace)
    checksums = dict.fromkeys(damaged) | {stored.folder: stored.checksum for stored in working}
    if checksums.get(folder, "") != seen_checksum:
        raise CijieError("That criterion has been deleted or learned again meanwhile. Look again.")
    (folder / MANIFEST).unlink(missing_ok=True)  # first, so that no reader sees half a criterion
    shutil.rmtree(folder, ignore_errors=True)


@lru_cache(maxsize=64)
def _open(folder: Path, _modified: int) -> StoredCriterion:
    manifest = Manifest.load(folder)
    model = load_model(folder) if manifest.kind == KIND else None
    if not isinstance(model, AdaptedModel):
        raise CijieError("{folder} holds no learned criterion.", folder=folder)
    (criterion,) = model.own.values()
    return StoredCriterion(folder, criterion, HeldOutScores.of(manifest), manifest.checksum)
