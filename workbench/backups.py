"""The database as a whole: saved, put back, and brought up to date."""

from contextlib import closing
from pathlib import Path

from cijie.db import backups
from cijie.db.database import locate_database
from cijie.db.revisions import LATEST
from cijie.workbench.workspace import Permission, Workspace


def location(workspace: Workspace) -> str:
    return workspace.require(Permission.ADMINISTER).database.place


def back_up(workspace: Workspace, file: Path, overwrite: bool = False) -> backups.Contents:
    return backups.back_up(workspace.require(Permission.ADMINISTER).database, file, overwrite)


def restore(workspace: Workspace, file: Path, replace: bool = False) -> backups.Restored:
    return backups.restore(workspace.require(Permission.ADMINISTER).database, file, replace)


def migrate() -> tuple[str, str | None, str]:
    """Where the database is, the schema that it had, and the one that it has now."""
    with closing(locate_database()) as database:
        return database.place, database.migrate(), LATEST
