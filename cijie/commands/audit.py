"""`cijie audit`: a gold's likely mistakes."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.progress import progress_bar
from cijie.core.annotation.files import read_gold_by_line
from cijie.core.criteria import label
from cijie.core.formats.destinations import check_destination
from cijie.core.formats.records import ReadOptions
from cijie.core.gold.audit import Audit, Finding, audit
from cijie.core.gold.review import save_task

_SHOWN, _LINES_SHOWN = 50, 8


def command(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="A segmented file; - for standard input.")
    ],
    criterion: Annotated[
        str | None,
        typer.Option(
            "--criterion", "-c", metavar="NAME", help="Its standard; the closest if left out."
        ),
    ] = None,
    as_json: options.JsonOption = False,
    top: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help=f"Only the first N findings. Text shows {_SHOWN} strings."
        ),
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the findings as a task for Annotate."),
    ] = None,
    model: options.ModelOption = "lstm",
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Find a gold's likely mistakes: strings cut two ways, and cuts against the evidence.

    Example: cijie audit gold.txt --criterion PKU --top 100 --review task.jsonl
    """
    if review:
        check_destination(review, [gold, *options.engine_files(model)])
    reading = ReadOptions(input_format, encoding, column, sheet, header_row)
    sentences = read_gold_by_line(gold, reading)
    engine = options.open_engine(model, criteria=[criterion] if criterion else [])
    with progress_bar("Auditing", 1) as advance:
        result = audit(sentences, engine, criterion, lambda done, total: advance(done / total))
    chosen = Audit(result.criterion, result.findings[:top])
    if review:
        save_task(review, "audit", sentences, chosen.findings)
    if as_json:
        findings = [finding.as_json() for finding in chosen.findings]
        print(json.dumps({"criterion": result.criterion, "findings": findings}, ensure_ascii=False))
        return
    closest = "" if criterion else ", the closest"
    print(f"Criterion: {label(result.criterion)}{closest}. Findings: {len(result.findings):,}.")
    shown = chosen.groups[: top or _SHOWN]
    for rank, (first, *_) in enumerate(shown, 1):
        print(f"\n{rank}.", "\n    ".join(_describe(first, result.criterion)))
    if more := len(result.groups) - len(shown):
        print(f"\nMore strings: {more:,}. See them with --top or --json.")


def _describe(finding: Finding, criterion: str) -> Iterator[str]:
    words, other = finding.cut, finding.other_cut
    yield f"{words} → {other} ?"
    yield f"line {finding.line}: {finding.left}[{words}]{finding.right}"
    if len(finding.lines) > 1:
        yield f"in doubt in {_lines(finding.lines)}"
    if finding.other_lines:
        yield f"this gold has {other} in {_lines(finding.other_lines)}"
    if corpus := finding.corpus:
        yield f"in {label(criterion)}'s training text: whole {corpus.whole:,}, cut {corpus.cut:,}"


def _lines(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - _LINES_SHOWN:,} more" if len(lines) > _LINES_SHOWN else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LINES_SHOWN]))}{more}"
