"""Which dictionaries there are, and what they may be called."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, select

from cijie.core.errors import CijieError
from cijie.db.schema.dictionaries import dictionaries

LONGEST_NAME = 80


@dataclass(frozen=True)
class StoredDictionary:
    id: int
    name: str
    active: bool
    size: int


def list_dictionaries(connection: Connection) -> list[StoredDictionary]:
    query = select(*dictionaries.c["id", "name", "active", "size"]).where(~dictionaries.c.deleted)
    return [StoredDictionary(*row) for row in connection.execute(query.order_by(dictionaries.c.id))]


def existing(connection: Connection, dictionary_id: int) -> StoredDictionary:
    for dictionary in list_dictionaries(connection):
        if dictionary.id == dictionary_id:
            return dictionary
    raise CijieError("That dictionary has been deleted. Undo its deletion in the history first.")


def dictionary_named(connection: Connection, name: str) -> StoredDictionary | None:
    wanted = tidy_name(name).casefold()
    return next((d for d in list_dictionaries(connection) if d.name.casefold() == wanted), None)


def unknown_name(connection: Connection, name: str) -> CijieError:
    known = ", ".join(dictionary.name for dictionary in list_dictionaries(connection))
    if not known:
        return CijieError(
            "There is no stored dictionary {name!r}. Make one with cijie dict import.", name=name
        )
    return CijieError(
        "There is no stored dictionary {name!r}. Choose from {choices}.", name=name, choices=known
    )


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise CijieError(
            "A dictionary's name needs 1 to {limit} printable characters.", limit=LONGEST_NAME
        )
    return name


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
