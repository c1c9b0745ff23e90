"""Own criteria, and the model folders that hold them and their bases."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, LargeBinary, Table, Text

from cijie.db.schema.accounts import account_column, ownership_columns
from cijie.db.schema.base import Timestamp, UserText, metadata

criteria = Table(
    "criteria",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", UserText, nullable=False),
    Column("source", UserText, nullable=False),  # the project or the file of its gold, if known
    Column("created_at", Timestamp, nullable=False),
    Column("held_out", JSON, nullable=False),
    Column("licence", Text, nullable=False),
    Column("folder", Text, nullable=False),
    Column("base_folder", Text, nullable=False),
    Column("base_name", UserText, nullable=False),
    Column("base_kind", Text, nullable=False),
    *ownership_columns(),
    sqlite_autoincrement=True,  # a criterion that is learned again gets a new id
)

# Who has made a row of a criterion that another account shares.
criterion_switches = Table(
    "criterion_switches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("criterion_id", ForeignKey("criteria.id", ondelete="CASCADE"), nullable=False),
    account_column("account_id"),
)

# A folder goes by the checksum of its manifest, so a base is here once however many build on it.
model_files = Table(
    "model_files",
    metadata,
    Column("folder", Text, primary_key=True),
    Column("name", UserText, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)
