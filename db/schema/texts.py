"""Stored texts, a row for each line."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table, Text

from cijie.db.schema.accounts import ownership_columns
from cijie.db.schema.base import Timestamp, UserText, metadata

texts = Table(
    "texts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", UserText, nullable=False),
    Column("lines", Integer, nullable=False),
    Column("characters", BigInteger, nullable=False),
    Column("is_segmented", Boolean, nullable=False),
    Column("created_at", Timestamp, nullable=False),
    *ownership_columns(),
    sqlite_autoincrement=True,  # links hold the id, so none is given twice
)

text_lines = Table(
    "text_lines",
    metadata,
    Column("text_id", ForeignKey("texts.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("text", UserText, nullable=False),
    Column("source", UserText, nullable=False),
    Column("line", Integer, nullable=False),
    Column("columns", UserText),  # a JSON object, as text so that its order is kept
    Column("spans", Text),  # a JSON array of starts and ends in turn, if it came segmented
)
