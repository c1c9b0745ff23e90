"""Whose a stored thing is, and whether it is private or shared."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, Table, select, update

from cijie.db.accounts.register import name_of


@dataclass(frozen=True)
class Ownership:
    """What was made without an account has no owner, and is shared."""

    owner_id: int | None = None
    owner_name: str | None = None
    is_private: bool = False

    @property
    def columns(self) -> dict[str, Any]:
        return {"owner_id": self.owner_id, "is_private": self.is_private}

    def shares_names_with(self, other: "Ownership") -> bool:
        """A name is unique among one person's things, and among the shared ones."""
        return self.owner_id == other.owner_id or not (self.is_private or other.is_private)


def select_owned(table: Table) -> Select[*tuple[Any, ...]]:
    """The table's columns, and what `ownership_of` needs."""
    return select(table, name_of(table.c.owner_id).label("owner_name"))


def ownership_of(row: Row[*tuple[Any, ...]]) -> Ownership:
    return Ownership(row.owner_id, row.owner_name, row.is_private)


def set_private(connection: Connection, table: Table, row_id: int, is_private: bool) -> None:
    connection.execute(update(table).filter_by(id=row_id).values(is_private=is_private))
