"""Evaluation runs."""

revision = "0003_runs"
down_revision = "0002_texts"


def upgrade() -> None:
    pass
