"""Dictionaries, every version of their entries, and the changes that made them."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, ForeignKey, Index, Integer, Table, text

from cijie.db.schema.accounts import account_column, ownership_columns
from cijie.db.schema.base import Timestamp, UserText, metadata

dictionaries = Table(
    "dictionaries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", UserText, nullable=False),
    Column("active", Boolean, nullable=False),  # the switch of those without an account
    Column("deleted", Boolean, nullable=False),
    Column("size", Integer, nullable=False),
    Column("last_number", Integer, nullable=False),
    *ownership_columns(),
)

# A row for each dictionary that an account has on.
switches = Table(
    "dictionary_switches",
    metadata,
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
    Column("dictionary_id", ForeignKey("dictionaries.id"), primary_key=True),
)

changes = Table(
    "dictionary_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("dictionary_id", ForeignKey("dictionaries.id"), nullable=False, index=True),
    Column("made_at", Timestamp, nullable=False),
    Column("action", UserText, nullable=False),
    Column("subject", UserText, nullable=False),
    Column("added", Integer, nullable=False),
    Column("removed", Integer, nullable=False),
    Column("previous", JSON, nullable=False),  # the dictionary's columns that the change overwrote
    Column("undone", Boolean, nullable=False),
    Column("undoes", Integer),
    account_column("made_by"),
)

# A row is one version of an entry, and is never altered but to mark its removal. Undo and the
# catching up of in-memory dictionaries both read the rows that a change added or removed.
entries = Table(
    "dictionary_entries",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("dictionary_id", ForeignKey("dictionaries.id"), nullable=False),
    Column("number", Integer, nullable=False),  # shared by all versions of an entry
    Column("key", UserText, nullable=False),
    Column("text", UserText, nullable=False),
    Column("kind", UserText, nullable=False),
    Column("criteria", UserText, nullable=False),
    Column("note", UserText, nullable=False),
    Column("frequency", BigInteger),
    Column("tag", UserText, nullable=False),
    Column("added_by", Integer, nullable=False, index=True),
    Column("removed_by", Integer),
)

_LIVE, _REMOVED = text("removed_by IS NULL"), text("removed_by IS NOT NULL")
Index(None, entries.c.dictionary_id, entries.c.key, sqlite_where=_LIVE, postgresql_where=_LIVE)
Index(
    None,
    entries.c.dictionary_id,
    entries.c.number,
    unique=True,
    sqlite_where=_LIVE,
    postgresql_where=_LIVE,
)
Index(None, entries.c.removed_by, sqlite_where=_REMOVED, postgresql_where=_REMOVED)
