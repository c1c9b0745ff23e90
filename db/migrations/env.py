"""Alembic's entry point. It runs inside the transaction that `Database.migrate` holds."""

from alembic import context

from cijie.db.schema.base import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
