"""One file that holds all that users stored: every table but sign-ins, tokens and links.

It is a ZIP archive of a manifest, a SQLite database, and the folders of any criteria that the
database has not taken in. An older backup is brought up to date by the same migrations as an
older database.
"""

import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Connection

from cijie.core.errors import CijieError
from cijie.core.formats.destinations import check_destination, drafting
from cijie.core.interrupts import uninterrupted
from cijie.core.storage import criteria_folder, data_folder, replacing, scratch_folder
from cijie.db.accounts.register import keeping_standing
from cijie.db.criteria.catalogue import list_criteria
from cijie.db.criteria.folders import folder_for, link_missing, unstored_folders
from cijie.db.criteria.intake import take_in
from cijie.db.database import Database, file_url
from cijie.db.revisions import LATEST, REVISIONS
from cijie.db.schema.base import now
from cijie.db.transfer import count_rows, replace_tables

FORMAT, VERSION = "cijie-backup", 1

_MANIFEST, _DATABASE, _CRITERIA = "manifest.json", "cijie.db", "criteria"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


class Contents(NamedTuple):
    rows: dict[str, int]
    criteria: list[str]

    @property
    def is_empty(self) -> bool:
        return not (any(self.rows.values()) or self.criteria)

    def __str__(self) -> str:
        return f"rows: {sum(self.rows.values()):,}; own criteria: {len(self.criteria)}"


class Restored(NamedTuple):
    contents: Contents
    replaced: Path | None  # a backup of what was there before


def back_up(database: Database, path: Path, overwrite: bool = False) -> Contents:
    """One consistent moment of a database that may be in use."""
    own = criteria_folder().rglob("*")
    check_destination(path, [*own, *filter(None, [database.path])], overwrite=overwrite)
    with database.reading() as source:
        return _write(source, database.place, path)


def restore(database: Database, path: Path, replace: bool = False) -> Restored:
    """All or nothing. What it replaces is backed up first, into the data folder."""
    criteria = criteria_folder()
    replaced = None
    with ExitStack() as stack:
        saved, saved_criteria = stack.enter_context(_unpacked(path))
        source = stack.enter_context(saved.reading())
        target = stack.enter_context(database.writing())
        if not _contents(target, criteria).is_empty:
            if not replace:
                raise CijieError(
                    "There is stored data at {place} already, and nothing was changed. "
                    "Add --replace to replace it; it is backed up first.",
                    place=database.place,
                )
            replaced = data_folder() / "backups" / f"before-restore-{now():%Y%m%d-%H%M%S-%f}.zip"
            _write(target, database.place, replaced)
        # The files are in place beside their folder before the commit, and swapped in after it.
        with replacing(criteria) as staged:
            shutil.move(saved_criteria, staged)
            with keeping_standing(target):
                replace_tables(source, saved.place, target)
            contents = _contents(target, staged)
            stack.enter_context(uninterrupted())
            target.commit()
    take_in(database)
    with database.reading() as connection:
        link_missing(connection)
    return Restored(contents, replaced)


def _write(source: Connection, place: str, path: Path) -> Contents:
    criteria = criteria_folder()
    with drafting(path) as draft:
        copy_path = draft.with_name(f"{draft.name}.db")
        with closing(Database(file_url(copy_path), place=str(path))) as copy:
            copy.migrate()
            with copy.writing() as target:
                replace_tables(source, place, target)
                contents = _contents(target, criteria)
                unstored = unstored_folders(list_criteria(target))
        manifest = {"format": FORMAT, "version": VERSION, "schema": LATEST}
        manifest |= {"made_at": now().isoformat(timespec="seconds"), **contents._asdict()}
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(_MANIFEST, json.dumps(manifest, ensure_ascii=False, indent=2))
            archive.write(copy_path, _DATABASE)
            for folder in unstored:
                for file in (folder, *sorted(folder.rglob("*"))):
                    archive.write(file, file.relative_to(data_folder()))
        if contents.rows["accounts"]:  # with their password hashes and private work
            draft.chmod(0o600)
    return contents


@contextmanager
def _unpacked(path: Path) -> Iterator[tuple[Database, Path]]:
    """The backup's database, checked and migrated, and its folder of criteria."""
    with scratch_folder(data_folder()) as scratch:
        folder = scratch / "unpacked"
        try:
            with zipfile.ZipFile(path) as archive:
                _check_manifest(path, json.loads(archive.read(_MANIFEST)))
                _check_room(path, sum(member.file_size for member in archive.infolist()))
                archive.getinfo(_DATABASE)
                archive.extractall(folder)
        except _UNREADABLE:
            raise _not_a_backup(path) from None
        (folder / _CRITERIA).mkdir(exist_ok=True)
        with closing(Database(file_url(folder / _DATABASE), place=str(path))) as saved:
            if saved.migrate() is None:
                raise _not_a_backup(path)
            yield saved, folder / _CRITERIA


def _check_manifest(path: Path, manifest: Any) -> None:
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _not_a_backup(path)
    if manifest["version"] != VERSION or manifest["schema"] not in REVISIONS:
        raise CijieError(
            "{file} was made by a newer version of Cijie, and nothing was changed. "
            "Upgrade Cijie to restore it.",
            file=str(path),
        )


def _check_room(path: Path, size: int) -> None:
    if size > shutil.disk_usage(data_folder()).free:
        raise CijieError(
            "Unpacking {file} needs {size} MB in {folder}. Free some space and try again.",
            file=str(path),
            size=size // 2**20 + 1,
            folder=str(data_folder()),
        )


def _not_a_backup(path: Path) -> CijieError:
    return CijieError(
        "{file} is damaged, or is no Cijie backup, and nothing was changed. Use another copy.",
        file=str(path),
    )


def _contents(connection: Connection, criteria: Path) -> Contents:
    stored = list_criteria(connection)
    folders = [*(folder_for(one.name) for one in stored), *unstored_folders(stored, criteria)]
    return Contents(count_rows(connection), sorted(folder.name for folder in folders))
