"""Entries' keys under folding version 2: look-alikes, invisible characters and accents."""

import sqlalchemy as sa
from alembic import op

from cijie.core.dictionary.entry import Entry, Kind
from cijie.db.schema.base import UserText

revision = "0006_folding"
down_revision = "0005_annotation_history"

_ROWS_AT_ONCE = 20_000


def upgrade() -> None:
    """Removed entries too, since an undo brings them back. Keys need not be unique."""
    texts = (sa.column(name, UserText) for name in ("key", "text", "kind"))
    entries = sa.table("dictionary_entries", sa.column("id"), *texts)
    update = entries.update().where(entries.c.id == sa.bindparam("row"))
    page = sa.select(entries).order_by(entries.c.id).limit(_ROWS_AT_ONCE)
    connection, last = op.get_bind(), 0
    while rows := connection.execute(page.where(entries.c.id > last)).all():
        stale = [
            {"row": row, "key": key}
            for row, stored, text, kind in rows
            if (key := Entry(text, Kind(kind)).key) != stored
        ]
        if stale:
            connection.execute(update, stale)
        last = rows[-1].id
