"""`cijie convert`: gold in one standard to gold in another."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.progress import progress_bar
from cijie.core.annotation.files import by_line
from cijie.core.errors import CijieError
from cijie.core.formats.paths import DASH
from cijie.core.formats.records import Output, ReadOptions
from cijie.core.formats.rewriting import SegmentedFile
from cijie.core.gold.changes import ChangeOutcome, Conversion
from cijie.core.gold.conversion import convert
from cijie.core.gold.outputs import ConversionOutputs
from cijie.core.translation import ENGLISH


def command(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="A segmented file; - for standard input.")
    ],
    source: Annotated[
        str | None, typer.Option("--from", metavar="NAME", help="The standard that it follows.")
    ] = None,
    target: Annotated[
        str | None, typer.Option("--to", metavar="NAME", help="The standard that it should follow.")
    ] = None,
    out: Annotated[
        Path,
        typer.Option("--out", "-o", metavar="PATH", help="Write here, not to standard output."),
    ] = DASH,
    output: Annotated[
        Output | None,
        typer.Option(
            "--format", case_sensitive=False, help="The gold's own, unless --out names another."
        ),
    ] = None,
    log: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="List every change here, as .csv, .tsv or .xlsx."),
    ] = None,
    review: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the unsure changes as a task for Annotate."),
    ] = None,
    corrections: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Finished work from Annotate, to put into the result."),
    ] = None,
    model: options.ModelOption = "lstm",
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Convert gold to another standard, changing only what the two standards do differently.

    The format, the encoding, ids and the tags of unchanged words are kept.

    Example: cijie convert gold.txt --from PKU --to CTB6 --out ctb.txt --log changes.csv
    """
    if not (source and target):
        raise CijieError(
            "Name both standards, as in --from PKU --to CTB6. "
            "To change only the format, use `cijie reformat`."
        )
    outputs = ConversionOutputs(out, output, log, review, corrections)
    outputs.check([gold, *options.engine_files(model)])
    file = SegmentedFile.open(gold, ReadOptions(input_format, encoding, column, sheet, header_row))
    outputs = outputs.for_gold(file)
    options.check_showable(out, outputs.format or file.output)
    engine = options.open_engine(model, criteria=[source, target])
    with progress_bar("Converting", 1) as advance:
        conversion = convert(
            by_line(file.document.records), source, target, engine, lambda n, of: advance(n / of)
        )
    conversion = outputs.save(conversion, file, engine.provenance)
    print("\n".join(_summary(conversion)), file=sys.stderr)


def _summary(conversion: Conversion) -> Iterator[str]:
    yield conversion.describe(ENGLISH)
    if conversion.changes:
        yield f"\n{'Sure':>7}{'Unsure':>7}{'Kept':>7}  Construction"
        for group in conversion.groups:
            counts = "".join(f"{group.outcomes[outcome]:>7,}" for outcome in ChangeOutcome)
            yield f"{counts}  {group.title(ENGLISH)}: {', '.join(group.examples)}"
        yield "\nUnsure changes are made, and kept ones are not. --review offers both for checking."
