"""The metadata that every table joins, and column types that behave alike on both databases."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import DateTime, Dialect, MetaData, Text, TypeDecorator

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

NOT_BACKED_UP = {"is_backed_up": False}  # a table's `info`. A restore empties it

_ESCAPE = "\ufdd0"  # a noncharacter, which Unicode sets aside for such internal use


class UserText(TypeDecorator[str]):
    """Any text. NUL is stored escaped: PostgreSQL refuses it and SQLite's LIKE stops at it."""

    impl = Text
    cache_ok = True

    # Bare functions in place of the `process_` hooks, whose wrappers double the cost of a value.
    def bind_processor(self, dialect: Dialect) -> Callable[[Any], Any]:
        return _escape

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], Any]:
        return _unescape


def _escape(value: str | None) -> str | None:
    if value and ("\0" in value or _ESCAPE in value):
        return value.replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0")
    return value


def _unescape(value: str | None) -> str | None:
    if value and _ESCAPE in value:
        return value.replace(f"{_ESCAPE}0", "\0").replace(f"{_ESCAPE}1", _ESCAPE)
    return value


class Timestamp(TypeDecorator[datetime]):
    """A moment, stored in UTC and returned with its time zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)
