"""Alembic revisions. Each file in `versions` is named after its revision."""
