"""Copies the tables that are backed up from one database to another, of either kind."""

from collections.abc import Generator
from contextlib import closing
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Executable,
    MetaData,
    Row,
    Table,
    Text,
    cast,
    exc,
    func,
    select,
)

from cijie.db.bulk import insert_rows
from cijie.db.failures import damaged, explaining_failures
from cijie.db.schema import whole_schema

_ROWS_A_FETCH = 2_000


def count_rows(connection: Connection) -> dict[str, int]:
    return {
        table.name: connection.execute(select(func.count()).select_from(table)).scalar_one()
        for table in _backed_up()
    }


def replace_tables(source: Connection, place: str, target: Connection) -> None:
    """Make the target's tables equal to those of the source, which is at `place`.

    Both must have the latest schema.
    """
    tables = _backed_up()
    for table in reversed(whole_schema().sorted_tables):
        target.execute(table.delete())
    for table in tables:
        _copy(table, source, place, target)
    # Last, since PostgreSQL does not roll a sequence back with its transaction.
    for table in tables:
        _resume_numbering(table, target)


def _backed_up() -> list[Table]:
    return [table for table in whole_schema().sorted_tables if table.info.get("is_backed_up", True)]


def _copy(table: Table, source: Connection, place: str, target: Connection) -> None:
    # JSON travels as text, or a missing value and a JSON null would become one.
    as_text = {column.name for column in table.c if isinstance(column.type, JSON)}
    query = select(*(cast(c, Text) if c.name in as_text else c for c in table.c))
    columns = (Column(c.name, Text() if c.name in as_text else c.type) for c in table.c)
    ordered = query.order_by(*table.primary_key).execution_options(yield_per=_ROWS_A_FETCH)
    plain = Table(table.name, MetaData(), *columns)
    try:
        with closing(_rows(source, place, ordered)) as rows:
            insert_rows(target, plain, table.c.keys(), rows)
    except (exc.IntegrityError, exc.DataError) as error:  # both have one schema, so it broke that
        raise damaged(place) from error


def _rows(source: Connection, place: str, query: Executable) -> Generator[Row[*tuple[Any, ...]]]:
    """A failure here is the source's, though it comes inside the target's transaction."""
    try:
        with explaining_failures(place), source.execute(query) as rows:
            yield from rows
    except (exc.DBAPIError, ValueError, TypeError) as error:  # a value that cannot be decoded
        raise damaged(place) from error


def _resume_numbering(table: Table, target: Connection) -> None:
    column = table.autoincrement_column
    if target.dialect.name == "postgresql" and column is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        following = func.greatest(func.max(column) + 1, func.nextval(sequence))
        target.execute(select(func.setval(sequence, following, False)))
