"""Which dictionaries there are."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import starmap

from sqlalchemy import Connection, func, insert, select

from cijie.core.errors import CijieError
from cijie.db.schema.dictionaries import changes, dictionaries


@dataclass(frozen=True)
class StoredDictionary:
    id: int
    name: str
    active: bool
    size: int
    revision: int = field(compare=False)  # its latest change


def list_dictionaries(connection: Connection) -> list[StoredDictionary]:
    latest = select(func.max(changes.c.id)).where(changes.c.dictionary_id == dictionaries.c.id)
    query = select(*dictionaries.c["id", "name", "active", "size"], latest.scalar_subquery())
    query = query.where(~dictionaries.c.deleted).order_by(dictionaries.c.id)
    return list(starmap(StoredDictionary, connection.execute(query)))


def insert_deleted(connection: Connection, name: str, *, active: bool) -> int:
    blank = insert(dictionaries).values(
        name=name, active=active, deleted=True, size=0, last_number=0
    )
    return int(connection.execute(blank.returning(dictionaries.c.id)).scalar_one())


def existing(connection: Connection, dictionary_id: int) -> StoredDictionary:
    for dictionary in list_dictionaries(connection):
        if dictionary.id == dictionary_id:
            return dictionary
    raise CijieError("That dictionary has been deleted. Undo its deletion in the history first.")


def check_names_differ(connection: Connection) -> None:
    """Called last in a transaction, which the error then rolls back."""
    found = list_dictionaries(connection)
    uses = Counter(dictionary.name.casefold() for dictionary in found)
    for dictionary in found:
        if uses[dictionary.name.casefold()] > 1:
            raise CijieError(
                "There is already a dictionary called {name}. Choose another name, or rename it.",
                name=dictionary.name,
            )
