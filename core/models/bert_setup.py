"""The one-time steps before `bert` can run: download the base, then merge and export."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from cijie.core.errors import CijieError
from cijie.core.models.manifest import Manifest
from cijie.core.storage import cache_folder, checksum, replacing

BASE_MODEL = "google-bert/bert-base-chinese"
BASE_BYTES = 411_553_788
_BASE_WEIGHTS = "model.safetensors"
_BASE_CHECKSUM = "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3"
_BASE_FILES = ("config.json", "vocab.txt", _BASE_WEIGHTS)
_EXPORT_VERSION = 1  # raise it when the exported graph changes

Stage = Literal["download", "prepare"]
SetupListener = Callable[[Stage, float], None]  # the stage, and the share of it that is done


def prepared_path(manifest: Manifest) -> Path:
    return cache_folder() / f"bert-{manifest.checksum[:16]}-v{_EXPORT_VERSION}.onnx"


def prepare_network(
    folder: Path, manifest: Manifest, progress: SetupListener | None = None
) -> Path:
    target = prepared_path(manifest)
    if target.is_file():
        return target
    from filelock import FileLock

    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.is_file():
            base = base_folder(progress)
            if progress:
                progress("prepare", 0)
            with replacing(target) as draft:
                _export(folder, base, draft)
    return target


def _export(folder: Path, base: Path, target: Path) -> None:
    # A process of its own gives torch's gigabyte back when it is done.
    paths = [path.resolve() for path in (folder, base, target)]
    result = subprocess.run(
        [sys.executable, "-m", "cijie.core.networks.export", *paths],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        errors="replace",
    )
    if result.returncode:
        reason = (result.stderr.strip().splitlines() or ["it was stopped"])[-1]
        raise CijieError(
            "Could not prepare bert ({reason}). It needs 2 GB of free memory and 1 GB of disk.",
            reason=reason,
        )


def base_folder(progress: SetupListener | None = None) -> Path:
    """The folder of the BERT base: `CIJIE_BERT_BASE`, or else a download that is made once."""
    if chosen := os.environ.get("CIJIE_BERT_BASE"):
        if missing := [name for name in _BASE_FILES if not (Path(chosen) / name).is_file()]:
            raise CijieError(
                "CIJIE_BERT_BASE names {folder}, which has no {file}. Copy {model} there.",
                folder=chosen,
                file=missing[0],
                model=BASE_MODEL,
            )
        return Path(chosen).resolve()
    weights = [_download(name, progress) for name in _BASE_FILES][-1]
    if checksum(weights) != _BASE_CHECKSUM:
        weights.resolve().unlink()
        weights.unlink(missing_ok=True)
        raise CijieError("The download of {model} was damaged. Try again.", model=BASE_MODEL)
    return weights.parent


def _download(name: str, progress: SetupListener | None) -> Path:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # a failure is reported once, below
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import tqdm

    class Reporter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self._done = options.get("initial", 0)
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self._done += n or 0
            if progress and name == _BASE_WEIGHTS:
                progress("download", min(self._done / BASE_BYTES, 1))

    if isinstance(cached := try_to_load_from_cache(BASE_MODEL, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(BASE_MODEL, name, tqdm_class=Reporter))
    except Exception as error:  # the hub's errors span httpx's, the system's and its own
        raise CijieError(
            "Could not download {model} ({reason}). Check the connection, or set HF_ENDPOINT "
            "to a mirror or CIJIE_BERT_BASE to a folder with a copy.",
            model=BASE_MODEL,
            reason=str(error.__cause__ or error).strip().partition("\n")[0].rstrip("."),
        ) from error
