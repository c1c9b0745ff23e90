"""`cijie tree`: how the criteria's words nest."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cijie.commands import options
from cijie.core.criteria import ALL, resolve
from cijie.core.errors import CijieError
from cijie.core.formats.paths import DASH
from cijie.core.formats.records import Format, ReadOptions, Record
from cijie.core.nesting.export import TreeOutput, export_nesting


def command(
    phrase: Annotated[
        str | None,
        typer.Argument(metavar="PHRASE", help="With none, or -, each line of standard input."),
    ] = None,
    criterion: options.CriterionOption = None,
    rows: options.RowOption = None,
    model: options.ModelOption = "lstm",
    dict_files: options.DictOption = None,
    force_files: options.ForceOption = None,
    stored: options.UseOption = None,
    output: Annotated[
        TreeOutput | None,
        typer.Option(
            "--format", case_sensitive=False, help="Follows the suffix of --out, or is brackets."
        ),
    ] = None,
    cut: Annotated[
        Literal["finest", "coarsest"] | None,
        typer.Option(help="Write this cut's words, and not the tree."),
    ] = None,
    out: Annotated[
        Path,
        typer.Option("--out", "-o", metavar="FILE", help="Write here, not to standard output."),
    ] = DASH,
    encoding: options.EncodingOption = None,
) -> None:
    """Show how the words of all criteria lie inside each other, and where readings cross.

    \b
    Examples:
      cijie tree 中华人民共和国国家自然科学基金委员会
      cijie tree 研究生命的起源 --row jieba --out tree.svg
      cijie tree --cut finest < news.txt
    """
    from cijie.commands.inputs import read_added_rows, row_files
    from cijie.core.formats.destinations import check_destination, open_destination
    from cijie.core.formats.sources import read_paths
    from cijie.core.nesting.extremes import WithExtremes, extreme_cut
    from cijie.core.nesting.tree import nest
    from cijie.core.outside.aligned import warn_of_changes
    from cijie.core.rows import ModelRows

    output = output or TreeOutput.for_suffix(out.suffix)
    if cut and output is not TreeOutput.BRACKETS:
        raise CijieError(
            "--cut writes words, and not {format}. Give one of the two.", format=output
        )
    inputs = [*options.engine_files(model, dict_files, force_files), *row_files(rows)]
    if phrase is None or phrase == str(DASH):
        check_destination(out, [DASH, *inputs])
        records = list(read_paths([DASH], ReadOptions(Format.TEXT, encoding)))
    else:
        check_destination(out, inputs)
        records = [Record(phrase, "the phrase", 1)]
    if output.is_figure and len(records := [r for r in records if r.text.strip()]) != 1:
        raise CijieError("A figure shows one line of text, not {count}.", count=len(records))

    added, names = read_added_rows(rows), options.criteria_of(criterion, ALL)
    engine = options.open_engine(model, dict_files, force_files, stored, encoding, names)
    criteria = resolve(names, engine.model.criteria)
    outside = added.sources(records, engine.model.criteria)
    warn_of_changes(outside)
    source = WithExtremes([ModelRows(engine, criteria), *outside], added.extremes)
    with open_destination(out) as file:
        for found in source.cut([record.text for record in records]):
            if cut:
                file.write(f"{extreme_cut(f'[{cut}]', found)}\n".encode())
            else:
                file.write(export_nesting(output, nest(found), [engine.provenance]))
