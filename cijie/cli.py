"""The `cijie` command: a table of subcommands, and the one place where errors become a line."""

import gc
import os
import sys
import warnings
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, NoReturn

import typer
from typer.exceptions import TyperException

import cijie
from cijie.core.errors import CijieError, CijieWarning
from cijie.core.formats.destinations import check_destination
from cijie.core.formats.paths import DASH
from cijie.core.interrupts import stopping_quietly

# Each is a module of `cijie.commands` whose `command` is a function or a group of them.
COMMANDS = (
    "serve",
    "segment",
    "compare",
    "tree",
    "atlas",
    "evidence",
    "reformat",
    "dict",
    "score",
    "agree",
    "convert",
    "audit",
    "adapt",
    "corpora",
    "train",
    "recount",
    "calibrate",
    "evaluate",
    "experiment",
    "account",
    "migrate",
    "backup",
    "restore",
)
_TRAINING_PACKAGES = {"accelerate", "onnx", "peft", "safetensors", "torch", "transformers"}


def build_app(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_root)
    for name in names:
        command = import_module(f"cijie.commands.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # A file's name may hold bytes that are not UTF-8.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    warnings.simplefilter("default", CijieWarning)
    warnings.formatwarning = lambda message, *_, **__: f"cijie: {message}\n"
    try:
        with stopping_quietly():
            status = _run()
    except TyperException as error:
        _fail_usage(error)
    except typer.Abort:
        _fail("Stopped.")
    except CijieError as error:
        _fail(str(error))
    except ModuleNotFoundError as error:
        if error.name not in _TRAINING_PACKAGES:
            raise
        _fail(
            "This command needs torch and the training packages, which a light install leaves "
            "out. Run it through start.py, or install requirements-bert.txt."
        )
    except BrokenPipeError:
        status = 1
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}.")
    gc.freeze()  # or Python would search all its objects for garbage as it ends
    sys.exit(status)


def _run() -> int | None:
    check_destination(DASH)
    # Loading only the command that was asked for keeps the start quick.
    app = build_app([name for name in COMMANDS if name in sys.argv[1:2]] or COMMANDS)
    try:
        status: int | None = app(prog_name="cijie", standalone_mode=False)
    finally:
        _flush_output()
    return status


def _flush_output() -> None:
    """Left to Python's own exit, a full disk or a closed pipe would be told in Python's words."""
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"cijie {cijie.__version__}")
        raise typer.Exit


def _root(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, help="Print the version and exit."),
    ] = False,
) -> None:
    """A workbench for Chinese word segmentation."""


def _fail_usage(error: TyperException) -> NoReturn:
    message = error.format_message()
    if message.startswith("Usage:"):  # a bare `cijie` or `cijie dict` gets the whole help
        print(message, file=sys.stderr)
        sys.exit(error.exit_code)
    context = getattr(error, "ctx", None)
    cause = " ".join(message.replace("Value error, ", "").split())
    stop = "" if cause.endswith((".", "?")) else "."
    command = context.command_path if context else "cijie"
    _fail(f"{cause}{stop} See {command} --help.", error.exit_code)


def _fail(message: str, status: int = 1) -> NoReturn:
    print("cijie:", *message.splitlines(), file=sys.stderr)
    sys.exit(status)
