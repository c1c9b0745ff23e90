"""Own criteria, finished analyses, and a note of each job that is under way."""

import sqlalchemy as sa
from alembic import op

revision = "0008_lasting_work"
down_revision = "0007_accounts"


def upgrade() -> None:
    op.add_column("run_scores", sa.Column("comparison", sa.JSON))
    op.create_table(
        "criteria",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        sa.Column("held_out", sa.JSON, nullable=False),
        sa.Column("licence", sa.Text, nullable=False),
        sa.Column("folder", sa.Text, nullable=False),
        sa.Column("base_folder", sa.Text, nullable=False),
        sa.Column("base_name", sa.Text, nullable=False),
        sa.Column("base_kind", sa.Text, nullable=False),
        sa.Column("owner_id", sa.Integer, sa.ForeignKey("accounts.id")),
        sa.Column("is_private", sa.Boolean, nullable=False, server_default=sa.false()),
        sqlite_autoincrement=True,
    )
    of_criterion = sa.ForeignKey("criteria.id", ondelete="CASCADE")
    op.create_table(
        "criterion_switches",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("criterion_id", sa.Integer, of_criterion, nullable=False),
        sa.Column("account_id", sa.Integer, sa.ForeignKey("accounts.id")),
    )
    op.create_table(
        "model_files",
        sa.Column("folder", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "unfinished_jobs",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("started_at", sa.DateTime, nullable=False),
        sqlite_autoincrement=True,
    )
    of_text = sa.ForeignKey("texts.id", ondelete="CASCADE")
    op.create_table(
        "analyses",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("text_id", sa.Integer, of_text, nullable=False, index=True),
        sa.Column("owner_id", sa.Integer, sa.ForeignKey("accounts.id")),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("provenance", sa.JSON, nullable=False),
        sa.Column("engine_version", sa.Text, nullable=False),
        sa.Column("layout", sa.JSON, nullable=False),
        sa.Column("arrays", sa.LargeBinary, nullable=False),
    )
