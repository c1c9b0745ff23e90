"""`cijie restore`"""

from pathlib import Path
from typing import Annotated

import typer

from cijie.workbench.backups import location, restore
from cijie.workbench.workspace import open_workspace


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
    with open_workspace() as workspace:
        contents, replaced = restore(workspace, file, replace)
        print(f"Restored {file} to {location(workspace)} ({contents}).")
    if replaced:
        print(f"What was there before is saved in {replaced}.")
