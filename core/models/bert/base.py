"""The pretrained BERT that every `bert` model adapts: finding it, or downloading it once."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from cijie.core.errors import CijieError
from cijie.core.storage import checksum

BASE_MODEL = "google-bert/bert-base-chinese"
BASE_REVISION = "8f23c25b06e129b6c986331a13d8d025a92cf0ea"
BASE_WEIGHTS = "model.safetensors"
BASE_BYTES = 411_553_788
_CHECKSUM = "3404a1ffd8da507042e8161013ba2a4fc49858b4e3f8fbf5ce5724f94883aec3"
_FILES = ("config.json", "vocab.txt", BASE_WEIGHTS)

Stage = Literal["download", "prepare"]
SetupListener = Callable[[Stage, float], None]  # the stage, and the share of it that is done


def base_folder(progress: SetupListener | None = None) -> Path:
    """`CIJIE_BERT_BASE`, or else a folder in the hub's cache."""
    if chosen := os.environ.get("CIJIE_BERT_BASE"):
        if missing := [name for name in _FILES if not (Path(chosen) / name).is_file()]:
            raise CijieError(
                "CIJIE_BERT_BASE names {folder}, which has no {file}. Copy {model} there.",
                folder=chosen,
                file=missing[0],
                model=BASE_MODEL,
            )
        return Path(chosen).resolve()
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")  # a failure is reported once, by us
    from huggingface_hub import try_to_load_from_cache

    _remove_partial_downloads()
    for revision in (BASE_REVISION, "main"):  # the right weights may be there under another one
        cached = [try_to_load_from_cache(BASE_MODEL, name, revision=revision) for name in _FILES]
        files = [Path(path) for path in cached if isinstance(path, str)]
        if len(files) == len(_FILES) and checksum(files[-1]) == _CHECKSUM:
            return files[-1].parent
    weights = _download(progress)
    if checksum(weights) != _CHECKSUM:
        weights.resolve().unlink()
        weights.unlink(missing_ok=True)
        raise CijieError("The download of {model} was damaged. Try again.", model=BASE_MODEL)
    return weights.parent


def _remove_partial_downloads() -> None:
    """A download that was killed leaves its file, and the hub never resumes it."""
    from filelock import FileLock
    from huggingface_hub.constants import HF_HUB_CACHE

    repository = f"models--{BASE_MODEL.replace('/', '--')}"
    for partial in Path(HF_HUB_CACHE, repository, "blobs").glob("*.incomplete"):
        # The hub holds this lock while it writes the file.
        lock = Path(HF_HUB_CACHE, ".locks", repository, f"{partial.name.partition('.')[0]}.lock")
        with suppress(OSError), FileLock(lock, blocking=False):
            partial.unlink()


def _download(progress: SetupListener | None) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import tqdm

    furthest = 0.0  # the hub may count on two bars at once, or go back and start again

    class Reporter(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            self._done = options.get("initial", 0)
            super().__init__(*arguments, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self._done += n or 0
            furthest = max(furthest, min(self._done / BASE_BYTES, 1))
            if progress:
                progress("download", furthest)

    try:
        for name in _FILES:
            path = hf_hub_download(BASE_MODEL, name, revision=BASE_REVISION, tqdm_class=Reporter)
    except Exception as error:  # the hub's errors span httpx's, the system's and its own
        raise CijieError(
            "Could not download {model} ({reason}). Check the connection, or set HF_ENDPOINT "
            "to a mirror or CIJIE_BERT_BASE to a folder with a copy.",
            model=BASE_MODEL,
            reason=str(error.__cause__ or error).strip().partition("\n")[0].rstrip("."),
        ) from error
    return Path(path)
