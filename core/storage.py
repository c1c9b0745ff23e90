"""Where Cijie keeps files, and how it writes them without ever leaving half of one."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """What users made: the database and their own criteria. `CIJIE_HOME` overrides it."""
    return Path(os.environ.get("CIJIE_HOME") or platformdirs.user_data_dir("cijie", False))


def cache_folder() -> Path:
    """What can be downloaded or built again. `CIJIE_CACHE` overrides it."""
    return Path(os.environ.get("CIJIE_CACHE") or platformdirs.user_cache_dir("cijie", False))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` only if the block succeeds."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=target.parent))
    try:
        draft = scratch / target.name
        yield draft
        if draft.is_dir() and target.is_dir():
            target.rename(scratch / f"{target.name}.old")
        draft.replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
