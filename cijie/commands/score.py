"""`cijie score`: any tool's output against a gold file."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from cijie.commands import options
from cijie.core.formats.paths import read_whole
from cijie.core.formats.reading import read_file
from cijie.core.formats.records import ReadOptions
from cijie.core.outside.changes import spell_change, spell_lines
from cijie.core.scoring.inputs import read_known_words
from cijie.core.scoring.report import score_records

_MOST_CHANGES = 20
_MEASURES = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
_OOV_MEASURES = {"oov_rate": "OOV rate", "oov_recall": "OOV recall", "iv_recall": "IV recall"}


def command(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="The right segmentation.")],
    predicted: Annotated[
        Path, typer.Argument(metavar="PRED", help="The output to score; - for standard input.")
    ],
    words: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The training words, as a list or as segmented text."),
    ] = None,
    as_json: options.JsonOption = False,
    errors: Annotated[
        int, typer.Option(metavar="N", min=0, help="List this many of the commonest errors.")
    ] = 0,
    criterion: Annotated[
        str | None,
        typer.Option("--criterion", "-c", metavar="NAME", help="Whose words, if PRED has several."),
    ] = None,
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Score a segmentation against the gold. The two must have the same text.

    What a tool changed in it is listed. Words whose letters differ are left out of the score.

    Example: cijie score gold.txt output.txt --words training_words.txt --errors 20
    """
    reading = ReadOptions(input_format, encoding, column, sheet, header_row)
    gold_records = read_file(gold, reading, words=True).records
    reading = replace(reading, criterion=criterion, may_be_uncut=True)
    records = read_file(predicted, reading, words=True).records
    known = read_known_words(*read_whole(words), encoding) if words else None
    result = score_records(gold_records, records, known, errors)

    measures = _MEASURES | (_OOV_MEASURES if words else {})
    report = {measure: getattr(result, measure) for measure in measures}
    report["counts"] = {k: n for k, n in asdict(result.counts).items() if words or "oov" not in k}
    report["intervals"] = result.intervals
    if errors:
        report["errors"] = [mistake._asdict() for mistake in result.errors]
    if result.changes:
        report["changes"] = [change._asdict() for change in result.changes]
        report["left_out"] = result.left_out
    print(json.dumps(report, ensure_ascii=False) if as_json else "\n".join(_lines(report)))


def _lines(report: dict[str, Any]) -> Iterator[str]:
    yield "Words: {gold:,} gold, {predicted:,} predicted, {correct:,} correct".format(
        **report["counts"]
    )
    for measure, title in (_MEASURES | _OOV_MEASURES).items():
        if measure in report:
            value = "n/a" if report[measure] is None else f"{report[measure]:.2%}"
            interval = report["intervals"].get(measure)
            note = "  (95% interval {:.2%} to {:.2%})".format(*interval) if interval else ""
            yield f"{title:<11}{value:>8}{note}"
    if changes := report.get("changes"):
        yield f"\nThe output's text differs. Gold words left out for that: {report['left_out']:,}"
        yield "Times\tGold\tOutput\tGold's lines"
        for change in changes[:_MOST_CHANGES]:
            sides = map(spell_change, (change["text"], change["given"]))
            yield "\t".join([str(len(change["lines"])), *sides, spell_lines(change["lines"])])
        if len(changes) > _MOST_CHANGES:
            yield f"--json lists all {len(changes):,} kinds."
    if report.get("errors"):
        yield "\nTimes\tGold\tOutput"
        for error in report["errors"]:
            yield f"{error['occurrences']}\t{' '.join(error['gold'])}\t{' '.join(error['output'])}"
