"""A learned criterion on disk.

Its `base` is a copy of the model that it was learned on, or a file that names the way to one.
"""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from cijie.core.criteria import UNC
from cijie.core.errors import CijieError
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.manifest import COUNTS, MANIFEST, Manifest
from cijie.core.models.model import Model
from cijie.core.models.own.criterion import OWN_ROW, OwnCriterion, Weights
from cijie.core.storage import replacing

KIND = "adapted"
VERSION = 1
BASE = "base"
FIRST_BASE = "lstm"  # the default, and that of every criterion whose manifest names none
WEIGHTS = "weights.npz"

_CONTENTS = {MANIFEST, COUNTS, WEIGHTS, BASE}


def check_target(folder: Path, name: str) -> None:
    """A criterion may replace an earlier one of its name, and nothing else."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if folder.is_dir() and {path.name for path in folder.iterdir()} == _CONTENTS:
        (held,) = Manifest.load(folder).criteria
        if held.casefold() == name.casefold():
            return
    raise CijieError("{path} already exists. Name a new or empty folder.", path=folder)


def save_criterion(
    criterion: OwnCriterion, held_out: dict[str, Any], base: Path, folder: Path
) -> None:
    """`base` is the folder of the model that the criterion was learned on."""
    check_target(folder, criterion.name)
    trained_on = criterion.base.manifest
    with replacing(folder) as draft:
        (draft / BASE).mkdir(parents=True)
        for name in (MANIFEST, *trained_on.checksums):
            shutil.copyfile(base / name, draft / BASE / name)
        _require_model(draft / BASE, trained_on.checksum)
        criterion.lexicon.save(draft / COUNTS)
        np.savez_compressed(draft / WEIGHTS, allow_pickle=False, **criterion.weights._asdict())
        Manifest(
            kind=KIND,
            criteria=[criterion.name],
            window=trained_on.window,
            network={
                "version": VERSION,
                "base": trained_on.checksum,
                "base_name": criterion.base.name,
                "anchor": criterion.anchor,
            },
            training={"held_out": held_out},
            data={"sentences": held_out["sentences"]},
            terms=trained_on.terms,
        ).save(draft)


def open_criterion(
    folder: Path, manifest: Manifest, open_base: Callable[[Path, Manifest], Model]
) -> OwnCriterion:
    if manifest.network["version"] > VERSION:
        raise CijieError(
            "The model in {folder} comes from a newer Cijie. Upgrade Cijie to use it.",
            folder=folder,
        )
    base = open_base(base_folder(folder), require_base(folder, manifest))
    lexicon = Lexicon.load(folder / COUNTS, (OWN_ROW, UNC))
    lexicon.strengths([0])  # read now, since the folder may be replaced while this is in use
    with np.load(folder / WEIGHTS) as arrays:
        weights = Weights(**arrays)
    return OwnCriterion(manifest.criteria[0], base, manifest.network["anchor"], lexicon, weights)


def base_name(manifest: Manifest) -> str:
    return str(manifest.network.get("base_name", FIRST_BASE))


def base_folder(folder: Path) -> Path:
    base = folder / BASE
    return folder / base.read_text(encoding="utf-8") if base.is_file() else base


def require_base(folder: Path, manifest: Manifest) -> Manifest:
    """The manifest of a criterion's base."""
    if manifest.kind != KIND:
        raise CijieError("{folder} holds no learned criterion.", folder=folder)
    return _require_model(base_folder(folder), manifest.network["base"])


def _require_model(folder: Path, checksum: str) -> Manifest:
    manifest = Manifest.load(folder)
    if manifest.checksum != checksum:
        raise CijieError(
            "{folder} is not the model that this criterion was learned on. Learn it again.",
            folder=folder,
        )
    return manifest
