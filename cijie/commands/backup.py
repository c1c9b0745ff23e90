"""`cijie backup`"""

from pathlib import Path
from typing import Annotated

import typer

from cijie.commands.options import console_beside
from cijie.workbench.backups import back_up, location
from cijie.workbench.workspace import open_workspace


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
    with open_workspace() as workspace:
        contents = back_up(workspace, file, overwrite)
        print(f"Saved {location(workspace)} to {file} ({contents}).", file=console_beside(file))
