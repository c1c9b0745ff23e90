"""The options that several commands share, and what they open."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from cijie.core.errors import CijieError
from cijie.core.formats.paths import DASH
from cijie.core.formats.records import Format

if TYPE_CHECKING:
    from cijie.core.engine import Engine
    from cijie.core.models.model import Model

TextsArgument = Annotated[
    list[Path] | None,
    typer.Argument(metavar="FILE", help="Standard input if there is none, or for -."),
]
ModelOption = Annotated[
    str, typer.Option("--model", "-m", metavar="NAME|DIR", help="lstm, bert, open or a folder.")
]
CriterionOption = Annotated[
    list[str] | None,
    typer.Option(
        "--criterion",
        "-c",
        metavar="NAME|all",
        help="AS, CITYU, CNC, CTB6, MSRA, PKU, SXU, UD, WTB, ZX, UNC or one of your own, in any "
        "case. Repeat it, or separate names by commas.",
    ),
]
RowOption = Annotated[
    list[str] | None,
    typer.Option(
        "--row",
        metavar="NAME=FILE|PEER",
        help="One more row: a file of the same text, with spaces, slashes or bars between words; "
        "or jieba, THULAC or ICU if installed; or finest or coarsest. Repeatable.",
    ),
]
DictOption = Annotated[
    list[Path] | None,
    typer.Option("--dict", metavar="FILE", help="Words to suggest to the model. Repeatable."),
]
ForceOption = Annotated[
    list[Path] | None,
    typer.Option("--force", metavar="FILE", help="Words that are always one word. Repeatable."),
]
UseOption = Annotated[
    list[str] | None,
    typer.Option("--use", metavar="NAME", help="A stored dictionary. Repeatable."),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="E",
        help="The input's encoding, such as utf-8, gb18030 or big5. Detected if left out.",
    ),
]
InputFormatOption = Annotated[
    Format | None,
    typer.Option("--input-format", case_sensitive=False, help="Detected if left out."),
]
ColumnOption = Annotated[
    str | None,
    typer.Option("--column", metavar="NAME|N", help="The column or JSON key that holds the text."),
]
SheetOption = Annotated[
    str | None,
    typer.Option(
        "--sheet", metavar="NAME", help="The sheet of an Excel file; all for every sheet of a text."
    ),
]
HeaderRowOption = Annotated[
    int | None,
    typer.Option("--header-row", metavar="N", min=0, help="A table's header row; 0 for none."),
]
SentencesOption = Annotated[
    bool, typer.Option("--sentences", help="Split paragraphs into sentences.")
]
JoinLinesOption = Annotated[
    bool, typer.Option("--join-lines", help="Make paragraphs of hard-wrapped lines.")
]
ClusterOption = Annotated[
    str | None,
    typer.Option("--cluster", metavar="ADDRESS", help="A Dask scheduler, whose workers then cut."),
]
EvidenceOption = Annotated[
    bool, typer.Option("--evidence", help="Add each word's grade and confidence.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, with nothing rounded.")]

_ARCHIVES = ("antconc", "docx", "xlsx")
_STAGES = {"download": "Downloading BERT (once)", "prepare": "Preparing BERT (once)"}


def criteria_of(values: Iterable[str] | None, default: str) -> list[str]:
    return [name for value in values or [default] for name in value.split(",")]


def console_beside(out: Path) -> TextIO:
    """Where to tell the user about an output, so that the words never land in it."""
    from cijie.core.formats.destinations import is_stream

    return sys.stderr if is_stream(out) and out != Path(os.devnull) else sys.stdout


def check_showable(out: Path, format: str | None) -> None:
    """An archive's bytes would garble a terminal."""
    if out == DASH and format in _ARCHIVES and sys.stdout.isatty():
        raise CijieError("{format} cannot be shown. Name a file with --out.", format=format)


def open_model(name: str) -> "Model":
    from cijie.commands.progress import is_watched, progress_bar
    from cijie.core.models.loading import load_model

    with ExitStack() as shown:
        current, advance = None, None

        def report(stage: str, share: float) -> None:
            nonlocal current, advance
            if advance is None or stage != current:
                shown.close()
                total = 1 if stage == "download" else None
                current, advance = stage, shown.enter_context(progress_bar(_STAGES[stage], total))
            advance(share)

        return load_model(name, report if is_watched() else None)


def engine_files(model: str, *dictionaries: Sequence[Path] | None) -> list[Path]:
    """What `open_engine` reads, and so what no output may replace."""
    from cijie.core.models.loading import model_files

    return [*model_files(model), *(path for paths in dictionaries for path in paths or ())]


def open_engine(
    model: str,
    dict_files: Sequence[Path] | None = None,
    force_files: Sequence[Path] | None = None,
    stored: Sequence[str] | None = None,
    encoding: str | None = None,
    criteria: Sequence[str] = (),
    *,
    evidence: bool = False,
) -> "Engine":
    """`criteria` are those that the user named: own ones among them become rows of the model."""
    from cijie.core.engine import Engine
    from cijie.dictionaries import open_dictionaries
    from cijie.own_criteria import with_own_criteria

    loaded = with_own_criteria(open_model(model), criteria)
    dictionaries = open_dictionaries(
        dict_files or (), force_files or (), stored or (), loaded.criteria, encoding
    )
    if evidence:
        from cijie.core.evidence.grading import GradingEngine

        return GradingEngine(loaded, dictionaries)
    return Engine(loaded, dictionaries)
