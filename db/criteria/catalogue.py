"""The stored criteria, and the files of their model folders."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, delete, exists, insert, select, union, update

from cijie.core.models.manifest import MANIFEST, Manifest
from cijie.core.models.own.folder import BASE, base_name, require_base
from cijie.core.models.terms import Terms
from cijie.core.storage import checksum
from cijie.db.accounts.ownership import Ownership, ownership_of, select_owned, set_private
from cijie.db.schema.criteria import criteria, criterion_switches, model_files


@dataclass(frozen=True)
class StoredCriterion:
    """`folder` and `base_folder` are the checksums of their manifests."""

    id: int
    name: str
    source: str
    created_at: datetime
    held_out: dict[str, Any]
    terms: Terms
    folder: str
    base_folder: str
    base_name: str
    base_kind: str
    ownership: Ownership

    @property
    def identity(self) -> tuple[int, str]:
        """A restored backup may reuse the id."""
        return self.id, self.folder

    def is_called(self, name: str) -> bool:
        return self.name.casefold() == name.casefold()


_ALL = select_owned(criteria).order_by(criteria.c.id)


def list_criteria(connection: Connection) -> list[StoredCriterion]:
    return [
        StoredCriterion(
            row.id,
            row.name,
            row.source,
            row.created_at,
            row.held_out,
            Terms(row.licence),
            row.folder,
            row.base_folder,
            row.base_name,
            row.base_kind,
            ownership_of(row),
        )
        for row in connection.execute(_ALL)
    ]


def insert_criterion(
    connection: Connection, folder: Path, source: str, ownership: Ownership, made_at: datetime
) -> int:
    """From a criterion's whole folder. Returns its id."""
    manifest = Manifest.load(folder)
    base = require_base(folder, manifest)
    inserted = connection.execute(
        insert(criteria)
        .values(
            name=manifest.criteria[0],
            source=source,
            created_at=made_at,
            held_out=manifest.training["held_out"],
            licence=manifest.terms.value,
            folder=_insert_files(connection, folder, manifest),
            base_folder=_insert_files(connection, folder / BASE, base),
            base_name=base_name(manifest),
            base_kind=base.kind,
            **ownership.columns,
        )
        .returning(criteria.c.id)
    )
    return int(inserted.scalar_one())


def share_criterion(connection: Connection, criterion_id: int, is_shared: bool) -> None:
    set_private(connection, criteria, criterion_id, not is_shared)


def switched_on(connection: Connection, account_id: int | None) -> set[int]:
    query = select(criterion_switches.c.criterion_id).filter_by(account_id=account_id)
    return set(connection.scalars(query))


def switch_criterion(
    connection: Connection, criterion_id: int, account_id: int | None, is_on: bool
) -> None:
    hers = {"criterion_id": criterion_id, "account_id": account_id}
    connection.execute(delete(criterion_switches).filter_by(**hers))
    if is_on:
        connection.execute(insert(criterion_switches).values(**hers))


def pass_switches_on(connection: Connection, old_id: int, new_id: int) -> None:
    of_old = update(criterion_switches).filter_by(criterion_id=old_id)
    connection.execute(of_old.values(criterion_id=new_id))


def delete_criterion(connection: Connection, criterion_id: int) -> None:
    """Its base goes too, unless another is built on it."""
    connection.execute(delete(criteria).filter_by(id=criterion_id))
    in_use = union(select(criteria.c.folder), select(criteria.c.base_folder))
    connection.execute(delete(model_files).where(model_files.c.folder.not_in(in_use)))


def read_files(connection: Connection, folder: str) -> dict[str, bytes]:
    """By bare names, whatever a restored backup may have put there."""
    query = select(model_files.c.name, model_files.c.content).filter_by(folder=folder)
    return {Path(name).name: content for name, content in connection.execute(query)}


def _insert_files(connection: Connection, folder: Path, manifest: Manifest) -> str:
    key = checksum(folder / MANIFEST)
    if not connection.scalar(select(exists().where(model_files.c.folder == key))):
        for name in (MANIFEST, *manifest.checksums):
            content = (folder / name).read_bytes()
            connection.execute(insert(model_files).values(folder=key, name=name, content=content))
    return key
