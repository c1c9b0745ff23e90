"""Stored criteria as model folders, and the `criteria` folder in the data folder.

That folder held the criteria before the database did, and `--model` paths into it still work: it
has a linked folder for each criterion that belongs to no account. A whole folder that is put there
is taken into the database, and left as it is.
"""

import io
import os
import shutil
import threading
import zipfile
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection

from cijie.core.models.manifest import MANIFEST
from cijie.core.models.own.folder import BASE
from cijie.core.storage import checksum, criteria_folder, replacing
from cijie.db.criteria.catalogue import StoredCriterion, list_criteria, read_files

_PREFIX = "own-"  # so that no name, such as CON, is one that Windows reserves
_unpacking = threading.Lock()


def folder_for(name: str) -> Path:
    return criteria_folder() / f"{_PREFIX}{name.casefold().replace('.', '%')}"


def archive(connection: Connection, stored: StoredCriterion) -> bytes:
    """A ZIP archive of a whole folder, with its own copy of the base."""
    file, top = io.BytesIO(), folder_for(stored.name).name
    with zipfile.ZipFile(file, "w") as packed:
        for place, folder in ((top, stored.folder), (f"{top}/{BASE}", stored.base_folder)):
            for name, content in read_files(connection, folder).items():
                packed.writestr(f"{place}/{name}", content)
    return file.getvalue()


def write_linked(connection: Connection, stored: StoredCriterion, target: Path) -> None:
    """A folder that names the way to its base, of which the data folder has one copy."""
    base = (
        criteria_folder() / ".bases" / Path(stored.base_folder).name / Path(stored.base_name).name
    )
    with _unpacking:
        if not base.exists():
            with replacing(base) as draft:
                _write_files(connection, stored.base_folder, draft)
    with replacing(target) as draft:
        _write_files(connection, stored.folder, draft)
        (draft / BASE).write_text(os.path.relpath(base, target), encoding="utf-8")


def link_missing(connection: Connection) -> None:
    """Give each criterion that belongs to no account its folder, unless a whole one is there."""
    for stored in list_criteria(connection):
        folder = folder_for(stored.name)
        is_free = not folder.exists() or (folder / BASE).is_file()
        if stored.ownership.owner_id is None and is_free and _checksum(folder) != stored.folder:
            write_linked(connection, stored, folder)


def unstored_folders(stored: Sequence[StoredCriterion], within: Path | None = None) -> list[Path]:
    """The whole folders that the database lacks."""
    known = {criterion.folder for criterion in stored}
    return [
        folder
        for folder in _folders(within)
        if not (folder / BASE).is_file() and _checksum(folder) not in known
    ]


def remove_folders(stored: StoredCriterion) -> None:
    for folder in _folders():
        if _checksum(folder) == stored.folder:
            remove_folder(folder)


def remove_folder(folder: Path) -> None:
    (folder / MANIFEST).unlink(missing_ok=True)  # first, so that no reader sees half a criterion
    shutil.rmtree(folder, ignore_errors=True)


def written_at(folder: Path) -> datetime:
    return datetime.fromtimestamp((folder / MANIFEST).stat().st_mtime, UTC)


def _write_files(connection: Connection, folder: str, target: Path) -> None:
    target.mkdir()
    for name, content in read_files(connection, folder).items():
        (target / name).write_bytes(content)


def _folders(within: Path | None = None) -> list[Path]:
    """Hidden ones are bases, locks and half-written files."""
    return sorted(path.parent for path in (within or criteria_folder()).glob(f"[!.]*/{MANIFEST}"))


def _checksum(folder: Path) -> str | None:
    try:
        return checksum(folder / MANIFEST)
    except FileNotFoundError:  # it is being replaced or deleted
        return None
