"""Annotations."""

revision = "0004_annotations"
down_revision = "0003_runs"


def upgrade() -> None:
    pass
