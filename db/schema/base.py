"""The metadata that every table joins, and column types that behave alike on both databases."""

from datetime import UTC, datetime

from sqlalchemy import DateTime, Dialect, MetaData, Text, TypeDecorator

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)

_ESCAPE = "\ufdd0"  # a noncharacter, which Unicode sets aside for such internal use


class UserText(TypeDecorator[str]):
    """Any text. NUL is stored escaped: PostgreSQL refuses it and SQLite's LIKE stops at it."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value and ("\0" in value or _ESCAPE in value):
            return value.replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0")
        return value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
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
