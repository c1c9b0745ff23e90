"""Dictionaries, their entries and their history."""

import sqlalchemy as sa
from alembic import op

revision = "0001_dictionaries"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "dictionaries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("active", sa.Boolean, nullable=False),
        sa.Column("deleted", sa.Boolean, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("last_number", sa.Integer, nullable=False),
    )
    op.create_table(
        "dictionary_changes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "dictionary_id",
            sa.Integer,
            sa.ForeignKey("dictionaries.id"),
            nullable=False,
            index=True,
        ),
        sa.Column("made_at", sa.DateTime, nullable=False),
        sa.Column("action", sa.Text, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("added", sa.Integer, nullable=False),
        sa.Column("removed", sa.Integer, nullable=False),
        sa.Column("previous", sa.JSON, nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("undoes", sa.Integer),
    )
    op.create_table(
        "dictionary_entries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("dictionary_id", sa.Integer, sa.ForeignKey("dictionaries.id"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("criteria", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
        sa.Column("frequency", sa.BigInteger),
        sa.Column("tag", sa.Text, nullable=False),
        sa.Column("added_by", sa.Integer, nullable=False, index=True),
        sa.Column("removed_by", sa.Integer),
    )
    for columns, condition, unique in (
        (["dictionary_id", "key"], "removed_by IS NULL", False),
        (["dictionary_id", "number"], "removed_by IS NULL", True),
        (["removed_by"], "removed_by IS NOT NULL", False),
    ):
        op.create_index(
            None,
            "dictionary_entries",
            columns,
            unique=unique,
            sqlite_where=sa.text(condition),
            postgresql_where=sa.text(condition),
        )
