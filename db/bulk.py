"""Inserts of very many rows, at the speed of the driver."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Table
from sqlalchemy.exc import DBAPIError

from cijie.core.batching import batches

_ROWS_AT_ONCE = 20_000


def insert_rows(
    connection: Connection, table: Table, columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert `rows` of values in the order of `columns`. Python-side defaults do not apply."""
    dialect = connection.dialect
    quote = dialect.identifier_preparer.quote
    target = f"{quote(table.name)} ({', '.join(map(quote, columns))})"
    encoders = [
        table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in columns
    ]
    for batch in batches(rows, _ROWS_AT_ONCE):
        by_column = zip(encoders, zip(*batch, strict=True), strict=True)
        encoded = (map(encode, values) if encode else values for encode, values in by_column)
        values = zip(*encoded, strict=True)
        if dialect.name == "postgresql":
            _copy(connection, target, values)
        else:
            marks = ", ".join("?" * len(columns))
            connection.exec_driver_sql(f"INSERT INTO {target} VALUES ({marks})", list(values))


def _copy(connection: Connection, target: str, rows: Iterator[tuple[Any, ...]]) -> None:
    import psycopg

    statement = f"COPY {target} FROM STDIN"
    try:
        with connection.connection.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
    except psycopg.Error as error:
        raise DBAPIError.instance(statement, None, error, psycopg.Error) from error
