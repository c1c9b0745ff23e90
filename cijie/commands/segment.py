"""`cijie segment`: text in, words out."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.progress import is_watched, progress_bar
from cijie.core.cluster import on_cluster
from cijie.core.criteria import UNC, resolve
from cijie.core.errors import CijieError
from cijie.core.formats.destinations import is_stream, open_destination
from cijie.core.formats.paths import DASH
from cijie.core.formats.records import Format, Output, ReadOptions
from cijie.core.formats.sources import Gauge
from cijie.core.formats.writing import output_for
from cijie.core.pipeline import FileTask


def command(
    files: options.TextsArgument = None,
    criterion: options.CriterionOption = None,
    model: options.ModelOption = "lstm",
    dict_files: options.DictOption = None,
    force_files: options.ForceOption = None,
    stored: options.UseOption = None,
    output: Annotated[
        Output | None,
        typer.Option(
            "--format", case_sensitive=False, help="Follows the suffix of --out, or else is text."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="PATH", help="Write here, not to standard output."),
    ] = None,
    encoding: options.EncodingOption = None,
    input_format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="Follows each file's suffix, or else is text."),
    ] = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
    sentences: options.SentencesOption = False,
    join_lines: options.JoinLinesOption = False,
    cluster: options.ClusterOption = None,
    evidence: options.EvidenceOption = False,
) -> None:
    """Cut text into words, under UNC unless a criterion is named.

    The text format has one line for each line of input, with spaces between words and tabs
    between criteria. A pipe is answered line by line.

    \b
    Examples:
      echo 他们在研究生命的起源 | cijie segment
      cijie segment news.txt --criterion pku --dict terms.txt
      cijie segment survey.xlsx --column 回答 --criterion all --out words.xlsx
    """
    paths = files or [DASH]
    out = out or DASH
    output = output or (Output.JSONL if evidence and out == DASH else output_for(out))
    if evidence and not output.holds_grades:
        raise CijieError(
            "The format {format} cannot hold the grades of --evidence. Choose from {choices}.",
            format=output,
            choices=", ".join(other for other in Output if other.holds_grades),
        )
    reading = ReadOptions(
        input_format,
        encoding,
        column,
        sheet,
        header_row,
        sentences=sentences,
        join_lines=join_lines,
    )
    with ExitStack() as stack:
        # Buffered even under PYTHONUNBUFFERED, and closed while a broken pipe is still handled.
        target = stack.enter_context(open_destination(out)) if is_stream(out) else out
        engine_files = options.engine_files(model, dict_files, force_files)
        task = FileTask(paths, reading, target, output, engine_files)
        on_screen = not isinstance(target, Path) and target.isatty()
        if on_screen and output in (Output.XLSX, Output.ANTCONC):
            raise CijieError("{format} cannot be shown. Name a file with --out.", format=output)

        asked = options.criteria_of(criterion, UNC)
        engine = options.open_engine(
            model, dict_files, force_files, stored, encoding, asked, evidence=evidence
        )
        criteria = resolve(asked, engine.model.criteria)
        if output is Output.TEXT and len(criteria) > 1 and is_watched():
            print("Columns:", *criteria, file=sys.stderr)

        is_typed = DASH in paths and sys.stdin.isatty()
        total = sum(path.stat().st_size for path in paths if path.is_file())
        engine = stack.enter_context(on_cluster(engine, cluster))
        gauge = None
        if is_watched() and not (on_screen or is_typed):
            gauge = Gauge(stack.enter_context(progress_bar("Segmenting", total or None)))
        task.run(engine, criteria, gauge)
