"""Saved scorings of a user's gold."""

import sqlalchemy as sa
from alembic import op

revision = "0003_runs"
down_revision = "0002_texts"


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("gold", sa.Text, nullable=False),
        sa.Column("gold_checksum", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("model_checksum", sa.Text, nullable=False),
        sa.Column("dictionaries", sa.JSON, nullable=False),
        sa.Column("word_list", sa.Text),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "run_scores",
        sa.Column(
            "run_id", sa.Integer, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("setting", sa.Text, nullable=False),
        sa.Column("by_sentence", sa.LargeBinary, nullable=False),
        sa.Column("estimates", sa.JSON, nullable=False),
        sa.Column("mistakes", sa.JSON, nullable=False),
    )
