"""Where Cijie keeps files, and how it writes them without ever leaving half of one."""

import hashlib
import os
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import unquote

import platformdirs

_SQLITE_URL = re.compile(r"sqlite(?:\+\w+)?:///(?:file:)?([^?]+)")
_SCRATCH_PREFIX = ".partial-"
_NEW, _OLD, _LOCK, _CLAIMED = ".new", ".old", ".lock", ".claimed"
_UNCLAIMED_SECONDS = 24 * 60 * 60


def data_folder() -> Path:
    """What users made: the database and their own criteria. `CIJIE_HOME` overrides it."""
    return Path(os.environ.get("CIJIE_HOME") or platformdirs.user_data_dir("cijie", False))


def cache_folder() -> Path:
    """What can be downloaded or built again. `CIJIE_CACHE` overrides it."""
    return Path(os.environ.get("CIJIE_CACHE") or platformdirs.user_cache_dir("cijie", False))


def default_database() -> Path:
    return data_folder() / "cijie.db"


def criteria_folder() -> Path:
    return data_folder() / "criteria"


def database_files() -> list[Path]:
    """Where SQLite keeps stored work by default, and where `DATABASE_URL` says that it does."""
    named = _SQLITE_URL.match(os.environ.get("DATABASE_URL", "").strip())
    return [default_database(), *([Path(unquote(named[1]))] if named else [])]


def has_stored_work() -> bool:
    """Whether there is anywhere to look, so that a mere look need not make a database."""
    places = (default_database(), criteria_folder())
    return bool(os.environ.get("DATABASE_URL", "").strip()) or any(map(Path.exists, places))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write a file or folder at; it becomes `target` only if the block succeeds.

    A link goes on pointing at it, and it keeps the permissions of what it replaces.
    """
    target = Path(os.path.realpath(target))
    with scratch_folder(target.parent) as scratch:
        draft, aside = scratch / _NEW / target.name, scratch / _OLD / target.name
        draft.parent.mkdir()
        yield draft
        if target.exists():
            _keep_permissions(target, draft)
        if draft.is_dir() and target.is_dir():
            aside.parent.mkdir()
            target.rename(aside)
        draft.replace(target)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder for work in progress. Those that killed processes left beside it go now."""
    from filelock import FileLock

    parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX, dir=parent))
    try:
        # The system lets go of the lock when its process dies, however that happens.
        with FileLock(scratch / _LOCK):
            (scratch / _CLAIMED).touch()
            for other in parent.glob(_SCRATCH_PREFIX + "?" * 8):
                with suppress(OSError):  # it is in use, or has just been removed
                    _remove_if_abandoned(other, scratch.stat().st_uid)
            try:
                yield scratch
            finally:
                _put_back(scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _remove_if_abandoned(scratch: Path, owner: int) -> None:
    from filelock import FileLock

    if scratch.is_symlink() or scratch.stat().st_uid != owner:
        return
    if (scratch / _CLAIMED).exists():
        with FileLock(scratch / _LOCK, blocking=False):
            _put_back(scratch)
    else:  # it is about to be claimed, or comes from a version of Cijie that took no lock
        changed = max(path.lstat().st_mtime for path in (scratch, *scratch.rglob("*")))
        if time.time() - changed < _UNCLAIMED_SECONDS:
            return
    shutil.rmtree(scratch)


def _put_back(scratch: Path) -> None:
    """A folder is swapped in two steps. If only the first was made, it is taken back."""
    for aside in scratch.glob(f"{_OLD}/*"):
        if not (place := scratch.parent / aside.name).exists():
            aside.rename(place)


def _keep_permissions(old: Path, new: Path) -> None:
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.stat().st_gid), (old.stat().st_uid, -1)):
            with suppress(OSError):  # only root may give a file away
                os.chown(new, owner, group)
    with suppress(OSError):  # some disks have no permissions
        shutil.copymode(old, new)
