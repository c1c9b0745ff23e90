"""`cijie reformat`: a segmented file in another format, with the same words."""

from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.core.formats.paths import DASH
from cijie.core.formats.records import Output, ReadOptions
from cijie.core.formats.rewriting import reformat_file


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A segmented file; - for standard input.")
    ],
    output: Annotated[
        Output | None,
        typer.Option("--format", case_sensitive=False, help="Follows the suffix of --out."),
    ] = None,
    out: Annotated[
        Path,
        typer.Option("--out", "-o", metavar="PATH", help="Write here, not to standard output."),
    ] = DASH,
    criterion: Annotated[
        str | None,
        typer.Option("--criterion", "-c", metavar="NAME", help="Whose words, if it has several."),
    ] = None,
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Change a segmented file's format, without cutting it again.

    Ids and tags are kept where the format has a place for them. What is left out is named.

    \b
    Examples:
      cijie reformat tagged.txt --out tagged.conllu
      cijie reformat treebank.conllu --format word/tag
    """
    options.check_showable(out, output)
    reading = ReadOptions(input_format, encoding, column, sheet, header_row, criterion)
    reformat_file(file, out, output, reading)
