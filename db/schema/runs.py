"""Saved scorings of a user's gold, and the score of each row in them."""

from sqlalchemy import JSON, Column, ForeignKey, Integer, LargeBinary, Table

from cijie.db.schema.accounts import ownership_columns
from cijie.db.schema.base import Timestamp, UserText, metadata

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("created_at", Timestamp, nullable=False),
    Column("gold", UserText, nullable=False),
    Column("gold_checksum", UserText, nullable=False),
    Column("model", UserText, nullable=False),
    Column("model_checksum", UserText, nullable=False),
    Column("dictionaries", JSON, nullable=False),
    Column("word_list", UserText),
    *ownership_columns(),
    sqlite_autoincrement=True,  # users know a run by its number, so none is given twice
)

scores = Table(
    "run_scores",
    metadata,
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", UserText, nullable=False),
    Column("setting", UserText, nullable=False),
    # Five little-endian 32-bit counts a sentence, compressed with zlib.
    Column("by_sentence", LargeBinary, nullable=False),
    Column("estimates", JSON, nullable=False),
    Column("mistakes", JSON, nullable=False),
    Column("comparison", JSON),  # an outside row's closest standard, and its changes to the text
)
