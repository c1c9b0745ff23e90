"""Which schema a database has, and how it gets the latest."""

import threading
from pathlib import Path

from sqlalchemy import Connection, inspect, text

_MIGRATIONS = Path(__file__).with_name("migrations")

# Read from the file names, so that an ordinary start does not pay for importing Alembic.
REVISIONS = tuple(sorted(path.stem for path in _MIGRATIONS.glob("versions/[0-9]*.py")))
LATEST = REVISIONS[-1]

_alembic_globals = threading.Lock()


def stored_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def upgrade(connection: Connection, revision: str = LATEST) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    with _alembic_globals:
        command.upgrade(config, revision)
