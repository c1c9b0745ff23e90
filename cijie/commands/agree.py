"""`cijie agree`: how far two or more annotators' files agree."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.core.annotation.files import agreement_of, read_annotators
from cijie.core.annotation.planning import shared_starts
from cijie.core.formats.records import ReadOptions
from cijie.core.scoring.agreement import Agreement


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE FILE...", help="One for each annotator.")
    ],
    as_json: options.JsonOption = False,
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Measure agreement between annotators: word F1, Cohen's kappa and Krippendorff's alpha.

    Files are segmentations of one text, or annotation files from the Annotate page.

    Example: cijie agree first.txt second.txt --json
    """
    annotators = read_annotators(
        files, ReadOptions(input_format, encoding, column, sheet, header_row)
    )
    result = agreement_of(annotators)
    starts = {annotator.name: annotator.started_from for annotator in annotators}
    if as_json:
        print(json.dumps(asdict(result) | {"started_from": starts}, ensure_ascii=False))
        return
    print("\n".join(_lines(result)))
    for start, names in shared_starts(starts).items():
        print(f"\n{', '.join(names)} started from {start}, which makes them agree too well.")


def _lines(result: Agreement) -> Iterator[str]:
    means = " (mean over pairs)" if len(result.pairs) > 1 else ""
    yield f"Sentences: {result.sentences:,}. Gaps: {result.gaps:,}."
    yield f"Word F1               {_figure(result.word_f1)}{means}"
    yield f"Cohen's kappa         {_figure(result.kappa)}{means}"
    yield f"Krippendorff's alpha  {_figure(result.alpha)}"
    if means:
        yield "\nWord F1\tKappa\tSentences\tFiles"
        for pair in result.pairs:
            figures = f"{_figure(pair.word_f1)}\t{_figure(pair.kappa)}\t{pair.sentences}"
            yield f"{figures}\t{pair.first}, {pair.second}"


def _figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.4f}"
