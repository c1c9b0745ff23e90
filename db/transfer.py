"""Copies every table of the schema from one database to another, of either kind."""

from sqlalchemy import JSON, Column, Connection, MetaData, Table, Text, cast, func, select

from cijie.db.bulk import insert_rows
from cijie.db.schema import whole_schema

_ROWS_A_FETCH = 2_000


def count_rows(connection: Connection) -> dict[str, int]:
    return {
        table.name: connection.execute(select(func.count()).select_from(table)).scalar_one()
        for table in whole_schema().sorted_tables
    }


def replace_tables(source: Connection, target: Connection) -> None:
    """Make the target's tables equal to the source's. Both must have the latest schema."""
    tables = whole_schema().sorted_tables
    for table in reversed(tables):
        target.execute(table.delete())
    for table in tables:
        _copy(table, source, target)
    # Last, since PostgreSQL does not roll a sequence back with its transaction.
    for table in tables:
        _resume_numbering(table, target)


def _copy(table: Table, source: Connection, target: Connection) -> None:
    # JSON travels as text, or a missing value and a JSON null would become one.
    as_text = {column.name for column in table.c if isinstance(column.type, JSON)}
    query = select(*(cast(c, Text) if c.name in as_text else c for c in table.c))
    columns = (Column(c.name, Text() if c.name in as_text else c.type) for c in table.c)
    ordered = query.order_by(*table.primary_key).execution_options(yield_per=_ROWS_A_FETCH)
    plain = Table(table.name, MetaData(), *columns)
    with source.execute(ordered) as rows:
        insert_rows(target, plain, table.c.keys(), rows)


def _resume_numbering(table: Table, target: Connection) -> None:
    column = table.autoincrement_column
    if target.dialect.name == "postgresql" and column is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        following = func.greatest(func.max(column) + 1, func.nextval(sequence))
        target.execute(select(func.setval(sequence, following, False)))
