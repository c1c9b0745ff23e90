"""`cijie backup`"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The ZIP file to write.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace FILE if it exists.")
    ] = False,
) -> None:
    """Save all that users stored in one file. The app may keep running.

    It holds dictionaries and their history, texts, evaluation runs, annotations and own criteria.

    \b
    Example:
      cijie backup backup.zip
    """
    from cijie.db.backups import back_up
    from cijie.db.database import open_database

    with closing(open_database()) as database:
        contents = back_up(database, file, overwrite)
    print(f"Saved {database.place} to {file} ({contents}).")
