"""Takes the criteria that are only in the data folder into the database."""

from pathlib import Path

from sqlalchemy import Connection

from cijie.core.errors import CijieError
from cijie.core.models.manifest import Manifest
from cijie.core.models.own.folder import require_base
from cijie.db.accounts.ownership import Ownership
from cijie.db.criteria.catalogue import (
    StoredCriterion,
    delete_criterion,
    insert_criterion,
    list_criteria,
)
from cijie.db.criteria.folders import unstored_folders, written_at
from cijie.db.database import Database


def take_in(database: Database) -> tuple[list[StoredCriterion], dict[Path, CijieError]]:
    """All the stored criteria, and why some folders are not among them."""
    with database.reading() as connection:
        stored = list_criteria(connection)
    refused = {}
    for folder in unstored_folders(stored):
        try:
            manifest = Manifest.load(folder)
            require_base(folder, manifest)
            _replaced_by(folder, manifest, stored)  # so that a refused folder stops no writer
            with database.writing() as connection:
                _take(connection, folder, manifest)
                stored = list_criteria(connection)
        except CijieError as error:
            refused[folder] = error
        except FileNotFoundError:
            continue  # it is being replaced or deleted
    return stored, refused


def _take(connection: Connection, folder: Path, manifest: Manifest) -> None:
    stored = list_criteria(connection)
    if folder in unstored_folders(stored):  # or another process was quicker
        replaced = _replaced_by(folder, manifest, stored)
        insert_criterion(connection, folder, "", Ownership(), written_at(folder))
        if replaced:
            delete_criterion(connection, replaced.id)


def _replaced_by(
    folder: Path, manifest: Manifest, stored: list[StoredCriterion]
) -> StoredCriterion | None:
    """A folder replaces an older criterion of its name that belongs to no account."""
    (name,) = manifest.criteria
    for rival in stored:
        if rival.is_called(name) and not rival.ownership.is_private:
            if rival.ownership.owner_id is None and rival.created_at < written_at(folder):
                return rival
            raise CijieError(
                "{folder} is not in use, since another criterion is called {name}. "
                "Delete one of the two.",
                folder=folder,
                name=name,
            )
    return None
