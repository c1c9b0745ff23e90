"""Annotation projects. Cuts are offsets in code points, written with spaces between them."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
)

from cijie.db.schema.accounts import account_column
from cijie.db.schema.base import Timestamp, UserText, metadata

projects = Table(
    "projects",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("token", Text, nullable=False),  # tells it from its id's owner in another backup
    Column("name", UserText, nullable=False),
    Column("source", UserText, nullable=False),
    Column("started_from", UserText, nullable=False),
    Column("made_with", UserText, nullable=False),
    Column("ordering", Text),  # null where it came with a file
    Column("seed", BigInteger),
    Column("size", Integer, nullable=False),
    Column("created_at", Timestamp, nullable=False),
    account_column("owner_id"),
    Column("overlap_annotators", Integer),  # null where everyone has every sentence
    Column("overlap_percent", Integer),
    sqlite_autoincrement=True,  # links hold the id, so none is given twice
)

# A copy of the text, so that nothing done to a stored text can touch a gold set.
project_sentences = Table(
    "project_sentences",
    metadata,
    Column("project_id", ForeignKey("projects.id"), primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("position", Integer, nullable=False),  # in the queue, from 0
    Column("text", UserText, nullable=False),
    Column("start", Text, nullable=False),
    UniqueConstraint("project_id", "position"),
)

annotators = Table(
    "annotators",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("project_id", ForeignKey("projects.id"), nullable=False),
    Column("name", UserText, nullable=False),
    Column("started_from", UserText, nullable=False),
    account_column("account_id"),
    UniqueConstraint("project_id", "name"),
    sqlite_autoincrement=True,
)
Index(None, annotators.c.project_id, annotators.c.account_id, unique=True)

adjudicators = Table(
    "adjudicators",
    metadata,
    Column("project_id", ForeignKey("projects.id"), primary_key=True),
    Column("account_id", ForeignKey("accounts.id"), primary_key=True),
)

assignments = Table(
    "assignments",
    metadata,
    Column("annotator_id", ForeignKey("annotators.id"), primary_key=True),
    Column("line", Integer, primary_key=True),
)

project_events = Table(
    "project_events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("project_id", ForeignKey("projects.id"), nullable=False, index=True),
    account_column("made_by"),
    Column("made_at", Timestamp, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", UserText, nullable=False),
)

annotations = Table(
    "annotations",
    metadata,
    Column("annotator_id", ForeignKey("annotators.id"), primary_key=True),
    Column("line", Integer, primary_key=True),
    Column("start", Text, nullable=False),  # imported work may have had another than the project's
    Column("cuts", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("note", UserText, nullable=False),
    Column("revision", Text, nullable=False),
    Column("saved_at", Timestamp, nullable=False),
)

rulings = Table(
    "rulings",
    metadata,
    Column("project_id", ForeignKey("projects.id"), primary_key=True),
    Column("dispute", Text, primary_key=True),
    Column("cuts", Text, nullable=False),
    Column("ruled_at", Timestamp, nullable=False),
    Column("parties", JSON, nullable=False, server_default="[]"),  # the annotators' names
    account_column("made_by"),
)

annotation_changes = Table(
    "annotation_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("annotator_id", ForeignKey("annotators.id"), nullable=False),
    Column("made_at", Timestamp, nullable=False),
    Column("action", Text, nullable=False),
    Column("subject", UserText, nullable=False),
    Column("sentences", Integer, nullable=False),
    Column("revision", Text, nullable=False),  # that of every annotation that it wrote
    Column("replaced", JSON, nullable=False),  # the rows of `annotations` that stood there before
    Column("undone", Boolean, nullable=False),
    account_column("made_by"),
    sqlite_autoincrement=True,
)
