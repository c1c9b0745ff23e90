"""Stored texts."""

revision = "0002_texts"
down_revision = "0001_dictionaries"


def upgrade() -> None:
    pass
