"""Who may come in. A secret is stored only as its digest."""

from typing import Any

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text, false

from cijie.db.schema.base import NOT_BACKED_UP, Timestamp, UserText, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", UserText, nullable=False),
    Column("key", UserText, nullable=False, unique=True),  # the name, folded
    Column("password_hash", Text, nullable=False),
    Column("is_administrator", Boolean, nullable=False),
    Column("is_suspended", Boolean, nullable=False),
    Column("created_at", Timestamp, nullable=False),
    sqlite_autoincrement=True,
)

# Neither of these is backed up: a restore would bring back what had been revoked or used.
credentials = Table(
    "credentials",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),
    Column("account_id", ForeignKey("accounts.id")),  # null for a sign-in by passphrase
    Column("label", UserText, nullable=False),
    Column("created_at", Timestamp, nullable=False),
    Column("expires_at", Timestamp),
    sqlite_autoincrement=True,
    info=NOT_BACKED_UP,
)

invitations = Table(
    "invitations",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("purpose", Text, nullable=False),
    Column("account_id", ForeignKey("accounts.id")),  # whose password it replaces
    Column("places", Integer, nullable=False),  # how many can still use it
    Column("made_by", ForeignKey("accounts.id")),
    Column("expires_at", Timestamp, nullable=False),
    sqlite_autoincrement=True,
    info=NOT_BACKED_UP,
)


def account_column(name: str) -> Column[Any]:
    """Null stands for anyone without an account: on a laptop, or by passphrase."""
    return Column(name, ForeignKey(accounts.c.id))


def ownership_columns() -> list[Column[Any]]:
    is_private = Column("is_private", Boolean, nullable=False, server_default=false())
    return [account_column("owner_id"), is_private]
