"""`cijie restore`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file made by cijie backup.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Replace what is stored now, after backing it up.")
    ] = False,
) -> None:
    """Put a backup back, all or nothing, into SQLite or PostgreSQL.

    \b
    Example, moving to PostgreSQL:
      cijie backup backup.zip
      DATABASE_URL=postgresql://user@localhost/cijie cijie restore backup.zip
    """
    from cijie.db.backups import restore
    from cijie.db.database import open_database

    with closing(open_database()) as database:
        contents, replaced = restore(database, file, replace)
    print(f"Restored {file} to {database.place} ({contents}).")
    if replaced:
        print(f"What was there before is saved in {replaced}.")
