"""Which dictionaries there are, and which of them each account has on."""

from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, exists, func, insert, literal, select

from cijie.core.errors import CijieError
from cijie.db.accounts.ownership import Ownership, ownership_of, select_owned
from cijie.db.schema.dictionaries import changes, dictionaries, switches


@dataclass(frozen=True)
class StoredDictionary:
    id: int
    name: str
    active: bool  # for the person who asked
    size: int
    revision: int = field(compare=False)  # its latest change
    ownership: Ownership = field(default_factory=Ownership)


def list_dictionaries(
    connection: Connection, account_id: int | None = None, *, with_deleted: bool = False
) -> list[StoredDictionary]:
    """Everyone's, with the switches of this account or of those who have none."""
    latest = select(func.max(changes.c.id)).where(changes.c.dictionary_id == dictionaries.c.id)
    is_on = exists().where(
        switches.c.dictionary_id == dictionaries.c.id, switches.c.account_id == account_id
    )
    query = select_owned(dictionaries).add_columns(
        (dictionaries.c.active if account_id is None else is_on).label("is_on"),
        latest.scalar_subquery().label("revision"),
    )
    query = query if with_deleted else query.where(~dictionaries.c.deleted)
    return [
        StoredDictionary(row.id, row.name, row.is_on, row.size, row.revision, ownership_of(row))
        for row in connection.execute(query.order_by(dictionaries.c.id))
    ]


def insert_deleted(connection: Connection, name: str, ownership: Ownership, *, active: bool) -> int:
    """`active` is its maker's switch."""
    blank = insert(dictionaries).values(
        name=name,
        active=active and ownership.owner_id is None,
        deleted=True,
        size=0,
        last_number=0,
        **ownership.columns,
    )
    made = int(connection.execute(blank.returning(dictionaries.c.id)).scalar_one())
    if ownership.owner_id is not None:
        set_switch(connection, ownership.owner_id, made, active)
    return made


def set_switch(connection: Connection, account_id: int, dictionary_id: int, on: bool) -> None:
    key = {"account_id": account_id, "dictionary_id": dictionary_id}
    connection.execute(delete(switches).filter_by(**key))
    if on:
        connection.execute(insert(switches), key)


def inherit_switches(connection: Connection, account_id: int) -> None:
    """A new account starts with what is on without one, so that her cuts stay as they were."""
    own = dictionaries.c
    in_use = select(literal(account_id), own.id).where(own.active, ~own.deleted, ~own.is_private)
    connection.execute(insert(switches).from_select(["account_id", "dictionary_id"], in_use))


def check_name_is_free(connection: Connection, dictionary_id: int) -> None:
    """Called last in a transaction, which the error then rolls back."""
    others = {dictionary.id: dictionary for dictionary in list_dictionaries(connection)}
    if (changed := others.pop(dictionary_id, None)) is None:
        return
    for other in others.values():
        is_alike = other.name.casefold() == changed.name.casefold()
        if is_alike and other.ownership.shares_names_with(changed.ownership):
            raise CijieError(
                "There is already a dictionary called {name}. Choose another name, or rename it.",
                name=other.name,
            )
