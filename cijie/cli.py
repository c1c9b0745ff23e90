"""The `cijie` command: a table of subcommands, and the one place where errors become a line."""

import os
import sys
from collections.abc import Iterable
from importlib import import_module

import typer

from core.errors import CijieError

# Each is a module of `cijie.commands` whose `command` is a function or a group of them.
COMMANDS = (
    "serve",
    "segment",
    "compare",
    "dict",
    "score",
    "agree",
    "adapt",
    "corpora",
    "train",
    "evaluate",
    "experiment",
    "migrate",
    "backup",
    "restore",
)


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback(help="A workbench for Chinese word segmentation.")(lambda: None)
    for name in names:
        command = import_module(f"cijie.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    # Loading only the command that was asked for keeps the start quick.
    app = build_app([name for name in COMMANDS if name in sys.argv[1:2]] or COMMANDS)
    try:
        app(prog_name="cijie")
    except CijieError as error:
        sys.exit(f"cijie: {error}")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        sys.exit(f"cijie: {place}{error.strerror or error}.")
