"""The cache of prepared copies: each is a `bert` model merged with its base, ready to run."""

import json
import shutil
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from cijie.core.errors import CijieError
from cijie.core.models.bert.base import SetupListener, base_folder
from cijie.core.models.bert.shape import BertShape
from cijie.core.models.manifest import NETWORK, Manifest
from cijie.core.storage import cache_folder, replacing

_VERSION = 2  # raise it when the graph changes
_ANY_COPY = f"bert-{'[0-9a-f]' * 16}-v[0-9]*"
_SOURCES = "sources.json"  # in a copy: the model folders that it was opened for


def can_prepare() -> bool:
    """An installation for a small host leaves these out, so that `bert` never fills its memory."""
    return all(map(find_spec, ("huggingface_hub", "onnx", "safetensors")))


def prepared_network(folder: Path, manifest: Manifest, progress: SetupListener | None) -> Path:
    copy = _copy_of(manifest)
    if not (copy / NETWORK).is_file():
        _prepare(folder, manifest, progress)
    if str(folder) not in (sources := _sources(copy)):
        with suppress(OSError), replacing(copy / _SOURCES) as draft:  # it may be read-only
            draft.write_text(json.dumps([*sources, str(folder)]))
    return copy / NETWORK


def _copy_of(manifest: Manifest) -> Path:
    return cache_folder() / f"bert-{manifest.checksum[:16]}-v{_VERSION}"


def _prepare(folder: Path, manifest: Manifest, progress: SetupListener | None) -> None:
    if not can_prepare():
        raise CijieError("This installation leaves out bert. Add requirements-light.txt to it.")
    from filelock import FileLock

    from cijie.core.models.bert.graph import write_graph

    with FileLock(cache_folder() / "preparing-bert.lock"):
        if (_copy_of(manifest) / NETWORK).is_file():
            return
        base = base_folder(progress)
        if progress:
            progress("prepare", 0)
        _remove_outdated()
        try:
            with replacing(_copy_of(manifest)) as draft:
                draft.mkdir()
                (draft / _SOURCES).write_text(json.dumps([str(folder)]))
                write_graph(BertShape(**manifest.network), folder, base, draft)
        except Exception as error:  # a full disk, or whatever is wrong with a user's own base
            raise CijieError(
                "Could not prepare bert ({reason}). It needs 500 MB of disk, and a whole copy "
                "of BERT in {folder}.",
                reason=error,
                folder=base,
            ) from error


def _remove_outdated() -> None:
    """Unfinished copies, those of another version, and those of models that are no more."""
    for draft in list(cache_folder().glob(f".partial-*/{_ANY_COPY}")):
        shutil.rmtree(draft.parent, ignore_errors=True)
    for copy in cache_folder().glob(_ANY_COPY):
        if copy.is_file():  # as the first version's were
            with suppress(OSError):
                copy.unlink()
        elif not any(_is_copy_of(Path(folder), copy) for folder in _sources(copy)):
            shutil.rmtree(copy, ignore_errors=True)


def _is_copy_of(folder: Path, copy: Path) -> bool:
    with suppress(CijieError, OSError):
        return _copy_of(Manifest.load(folder)) == copy
    return False


def _sources(copy: Path) -> list[str]:
    with suppress(OSError, ValueError):
        return list(json.loads((copy / _SOURCES).read_bytes()))
    return []
