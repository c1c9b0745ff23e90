"""Entries as rows, and back."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, and_, select

from cijie.core.dictionary.entry import Entry, Kind
from cijie.db.bulk import insert_rows
from cijie.db.schema.dictionaries import entries

CONTENT = ("text", "kind", "criteria", "note", "frequency", "tag")
VALUES_A_QUERY = 5_000

_ROWS_A_FETCH = 10_000
_KINDS = {kind.value: kind for kind in Kind}


class StoredEntry(NamedTuple):
    number: int  # stays the same through edits
    entry: Entry


def live_in(dictionary_id: int) -> ColumnElement[bool]:
    return and_(entries.c.dictionary_id == dictionary_id, entries.c.removed_by.is_(None))


def select_entries(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    return select(entries.c.number, *entries.c[CONTENT]).where(*conditions)


def fetch(connection: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[StoredEntry]:
    """Run a query that began with `select_entries`."""
    return map(from_row, _stream(connection, query))


def from_row(row: Sequence[Any]) -> StoredEntry:
    number, text, kind, criteria, note, frequency, tag, *_ = row
    return StoredEntry(number, Entry(text, _KINDS[kind], _scope(criteria), note, frequency, tag))


def fetch_for_matching(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[Entry]:
    """Entries without the fields that have no bearing on a cut."""
    query = select(*entries.c["text", "kind", "criteria"]).where(*conditions)
    for text, kind, criteria in _stream(connection, query):
        yield Entry(text, _KINDS[kind], _scope(criteria))


def with_keys(connection: Connection, dictionary_id: int, keys: list[str]) -> Iterator[StoredEntry]:
    query = select_entries(live_in(dictionary_id))
    if len(keys) <= VALUES_A_QUERY:
        return fetch(connection, query.where(entries.c.key.in_(keys)))
    # One pass over the dictionary is quicker than many long lists of keys.
    wanted = set(keys)
    everything = _stream(connection, query.add_columns(entries.c.key))
    return (from_row(row) for row in everything if row[-1] in wanted)


def in_order(connection: Connection, dictionary_id: int) -> list[Entry]:
    query = select_entries(live_in(dictionary_id)).order_by(entries.c.number)
    return [row.entry for row in fetch(connection, query)]


def numbered(
    connection: Connection, dictionary_id: int, number: int, since: int = 0
) -> Entry | None:
    """The entry as it is now, if it was made so by a change after `since`."""
    wanted = live_in(dictionary_id), entries.c.number == number, entries.c.added_by > since
    row = connection.execute(select_entries(*wanted)).first()
    return None if row is None else from_row(row).entry


def present(connection: Connection, dictionary_id: int, wanted: Sequence[Entry]) -> set[int]:
    """The indices of the entries that the dictionary has already."""
    keys = [entry.key for entry in wanted]
    held = {stored.entry.identity for stored in with_keys(connection, dictionary_id, keys)}
    if not held:
        return set()
    return {index for index, entry in enumerate(wanted) if entry.identity in held}


def insert(
    connection: Connection, dictionary_id: int, change_id: int, added: Iterable[tuple[int, Entry]]
) -> None:
    columns = ("dictionary_id", "added_by", "number", "key", *CONTENT)
    rows = (
        (dictionary_id, change_id, number, entry.key, *_content(entry)) for number, entry in added
    )
    insert_rows(connection, entries, columns, rows)


def _stream(connection: Connection, query: Select[*tuple[Any, ...]]) -> Iterator[Sequence[Any]]:
    result = connection.execute(query.execution_options(yield_per=_ROWS_A_FETCH))
    return chain.from_iterable(result.partitions())


def _content(entry: Entry) -> tuple[str, str, str, str, int | None, str]:
    criteria = ",".join(sorted(entry.criteria)) if entry.criteria else ""
    return entry.text, str(entry.kind), criteria, entry.note, entry.frequency, entry.tag


@lru_cache(maxsize=1024)
def _scope(criteria: str) -> frozenset[str]:
    return frozenset(criteria.split(",")) if criteria else frozenset()
