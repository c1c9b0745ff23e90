"""Stored texts."""

import sqlalchemy as sa
from alembic import op

revision = "0002_texts"
down_revision = "0001_dictionaries"


def upgrade() -> None:
    op.create_table(
        "texts",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("lines", sa.Integer, nullable=False),
        sa.Column("characters", sa.BigInteger, nullable=False),
        sa.Column("is_segmented", sa.Boolean, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "text_lines",
        sa.Column("text_id", sa.Integer, sa.ForeignKey("texts.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("line", sa.Integer, nullable=False),
        sa.Column("columns", sa.Text),
        sa.Column("spans", sa.Text),
    )
