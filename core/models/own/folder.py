"""A learned criterion on disk, with its own copy of the model that it was learned on."""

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
        _require_base(draft, trained_on.checksum)
        criterion.lexicon.save(draft / COUNTS)
        np.savez_compressed(draft / WEIGHTS, allow_pickle=False, **criterion.weights._asdict())
        Manifest(
            kind=KIND,
            criteria=[criterion.name],
            window=trained_on.window,
            network={"version": VERSION, "base": trained_on.checksum, "anchor": criterion.anchor},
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
    base = open_base(folder / BASE, _require_base(folder, manifest.network["base"]))
    lexicon = Lexicon.load(folder / COUNTS, (OWN_ROW, UNC))
    lexicon.strengths([0])  # read now, since the folder may be replaced while this is in use
    with np.load(folder / WEIGHTS) as arrays:
        weights = Weights(**arrays)
    return OwnCriterion(manifest.criteria[0], base, manifest.network["anchor"], lexicon, weights)


def _require_base(folder: Path, checksum: str) -> Manifest:
    manifest = Manifest.load(folder / BASE)
    if manifest.checksum != checksum:
        raise CijieError(
            "{folder} is not the model that this criterion was learned on. Learn it again.",
            folder=folder / BASE,
        )
    return manifest
