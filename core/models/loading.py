"""Opens a model by name or folder."""

import copyreg
import threading
from pathlib import Path
from typing import Any

from cijie.core.criteria import UNC
from cijie.core.errors import CijieError
from cijie.core.models.bert.base import SetupListener
from cijie.core.models.bert.preparing import prepared_network
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.manifest import (
    ADAPTER,
    COUNTS,
    HEADS,
    MANIFEST,
    NETWORK,
    VOCABULARY,
    Manifest,
)
from cijie.core.models.model import Model, NeuralModel
from cijie.core.models.own.criterion import OwnCriterion
from cijie.core.models.own.folder import KIND, WEIGHTS, base_folder, open_criterion
from cijie.core.models.own.model import AdaptedModel
from cijie.core.models.prepared_lexicon import prepared_lexicon
from cijie.core.models.runners import Runner
from cijie.core.models.runtime import OnnxRunner, SplitRunner
from cijie.core.models.vocabulary import Vocabulary

OPEN_MODEL = "open"
SHIPPED = ("lstm", OPEN_MODEL, "bert")  # the quickest first
_SHIPPED_FOLDER = Path(__file__).parents[1] / "shipped"

_loaded: dict[tuple[Path, int], Model] = {}
_locks: dict[Path, threading.Lock] = {}


def model_folder(model: str | Path) -> Path:
    if isinstance(model, str) and model.lower() in SHIPPED:
        return _SHIPPED_FOLDER / model.lower()
    if not Path(model).is_dir():
        raise CijieError(
            "Unknown model {name!r}. Choose lstm, bert, open or a model folder.", name=str(model)
        )
    return Path(model).resolve()


def model_files(model: str | Path) -> list[Path]:
    """Every file that a model in this folder could be read from."""
    folder = model_folder(model)
    names = (MANIFEST, COUNTS, VOCABULARY, NETWORK, HEADS, ADAPTER, WEIGHTS)
    return [place / name for place in (folder, base_folder(folder)) for name in names]


def load_model(model: str | Path, progress: SetupListener | None = None) -> Model:
    """A model is loaded once and shared. `bert` downloads its base the first time."""
    folder = model_folder(model)
    manifest = folder / MANIFEST
    key = (folder, manifest.stat().st_mtime_ns if manifest.exists() else 0)
    with _locks.setdefault(folder, threading.Lock()):
        if key not in _loaded:
            _loaded[key] = _open(folder, progress)
        return _loaded[key]


def load_criterion(folder: Path) -> OwnCriterion:
    """Only its base stays loaded for others, so the folder may go at once."""
    return open_criterion(folder, Manifest.load(folder), _open_base)


def _open(folder: Path, progress: SetupListener | None) -> Model:
    manifest = Manifest.load(folder)
    if manifest.kind == KIND:
        own = open_criterion(folder, manifest, _open_base)
        return AdaptedModel(own.base, [own], manifest.checksum, folder.name)
    rows = (*manifest.criteria, UNC)
    if folder == model_folder("lstm"):  # the one model that is quick enough for this to matter
        lexicon = prepared_lexicon(folder / COUNTS, rows, manifest.checksums[COUNTS])
    else:
        lexicon = Lexicon.load(folder / COUNTS, rows)
    vocabulary = Vocabulary.load(folder / VOCABULARY)
    runner = _runner(folder, manifest, progress)
    return NeuralModel(folder.name, manifest, lexicon, vocabulary, runner)


def _runner(folder: Path, manifest: Manifest, progress: SetupListener | None) -> Runner:
    if manifest.kind == "bert":
        return OnnxRunner(prepared_network(folder, manifest, progress), is_large=True)
    if HEADS in manifest.checksums:
        return SplitRunner(folder, len(manifest.criteria))
    return OnnxRunner(folder / NETWORK, is_large=False)


def _open_base(folder: Path, manifest: Manifest) -> Model:
    """Copies of one model share its memory, and its pass over a text."""
    for model in list(_loaded.values()):
        if model.manifest == manifest:
            return model
    model = load_model(folder)
    model.lexicon.strengths(range(len(model.criteria)))  # read now: this copy may be deleted
    return model


def _by_reference(model: NeuralModel) -> tuple[Any, ...]:
    """A model is pickled as its name or folder, and loaded once where it arrives."""
    for (folder, _), loaded in list(_loaded.items()):
        if loaded is model:
            source = folder.name if _is_shipped(folder, model.manifest) else str(folder)
            return _load_same, (source, model.manifest.checksum)
    raise TypeError("Only a model that was loaded from a folder can be pickled.")


def _is_shipped(folder: Path, manifest: Manifest) -> bool:
    """An own criterion's base is often a copy of a shipped model."""
    shipped = _SHIPPED_FOLDER / folder.name
    return folder == shipped or (folder.name in SHIPPED and Manifest.load(shipped) == manifest)


def _load_same(source: str, checksum: str) -> Model:
    model = load_model(source)
    if model.manifest.checksum != checksum:
        raise CijieError(
            "The model {name} here is not the one that was sent. "
            "Use the same Cijie and the same model folder on every machine.",
            name=source,
        )
    return model


copyreg.pickle(NeuralModel, _by_reference)
