"""`cijie compare`: where the criteria disagree on a whole text."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cijie.commands import options
from cijie.commands.progress import progress_bar
from cijie.core.comparison.table_names import USUAL_TABLES, ReportTable
from cijie.core.criteria import ALL
from cijie.core.errors import CijieError, warn
from cijie.core.formats.paths import DASH
from cijie.core.formats.records import ReadOptions

_SHOWN_AT_FIRST = 15


def command(
    files: options.TextsArgument = None,
    criterion: options.CriterionOption = None,
    rows: options.RowOption = None,
    model: options.ModelOption = "lstm",
    dict_files: options.DictOption = None,
    force_files: options.ForceOption = None,
    stored: options.UseOption = None,
    table: Annotated[
        list[ReportTable] | None,
        typer.Option("--table", "-t", case_sensitive=False, help="Only this table. Repeatable."),
    ] = None,
    search: Annotated[
        str, typer.Option(metavar="TEXT", help="Only strings, words and terms that hold this.")
    ] = "",
    kind: Annotated[
        Literal["nested", "crossing"] | None, typer.Option(help="Only these disagreements.")
    ] = None,
    top: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="The length of each list: 15 on screen, else all."),
    ] = None,
    group_numbers: Annotated[
        bool, typer.Option(help="Count 3月 and 12月 as one disagreement, #月.")
    ] = True,
    punctuation: Annotated[
        bool, typer.Option("--punctuation", help="Count punctuation and symbols as words.")
    ] = False,
    evidence: options.EvidenceOption = False,
    sure_only: Annotated[
        bool, typer.Option("--sure-only", help="Hide disagreements that rest on an unsure row.")
    ] = False,
    as_json: options.JsonOption = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE", help=".xlsx or .json, or .csv for one table."),
    ] = None,
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
    sentences: options.SentencesOption = False,
    join_lines: options.JoinLinesOption = False,
    cluster: options.ClusterOption = None,
) -> None:
    """Find where the criteria disagree on a text, with word counts and candidate terms.

    All criteria are compared unless some are named. The words of a file that is already
    segmented are one more row, which is named as '[imported]'. If the file has several, each is
    '[imported NAME]'. Several segmented files of one text are a row each.

    \b
    Examples:
      cijie compare news.txt
      cijie compare news.txt -c pku,ctb6 --kind crossing -t disagreements -t concordance
      cijie compare news.txt --row jieba --row LLM=answer.txt
      cijie compare survey.xlsx --column 回答 --dict terms.txt --out report.xlsx
    """
    from cijie.commands.compare_summary import print_summary
    from cijie.commands.inputs import read_added_rows, row_files, spool_records
    from cijie.core.cluster import on_cluster
    from cijie.core.comparison.analysis import analyse
    from cijie.core.comparison.disagreements import Overlap
    from cijie.core.comparison.report import Selection, check_suffix, make_report, outside_tables
    from cijie.core.formats.destinations import check_destination
    from cijie.core.rows import is_imported

    on_screen = not (out or as_json)
    left_out = [ReportTable.CONCORDANCE, ReportTable.WORDS] if on_screen else []
    names = list(dict.fromkeys(table or [name for name in USUAL_TABLES if name not in left_out]))
    if out and as_json:
        raise CijieError("Give --json or --out, not both. A file named .json holds the same.")
    paths = files or [DASH]
    check_destination(
        out or DASH,
        [*paths, *row_files(rows), *options.engine_files(model, dict_files, force_files)],
    )
    if out:
        check_suffix(out, names)
    reading = ReadOptions(
        input_format,
        encoding,
        column,
        sheet,
        header_row,
        sentences=sentences,
        join_lines=join_lines,
        all_criteria=True,
    )
    records = spool_records(paths, reading)
    added = read_added_rows(rows)

    criteria = options.criteria_of(criterion, ALL)
    outside = {name.casefold() for name in (*added.names, *(path.name for path in paths))}
    of_model = [n for n in criteria if not is_imported(n) and n.casefold() not in outside]
    engine = options.open_engine(
        model, dict_files, force_files, stored, encoding, of_model, evidence=evidence or sure_only
    )
    with on_cluster(engine, cluster) as engine, progress_bar("Analysing", 1) as advance:
        analysis = analyse(
            engine,
            records,
            criteria,
            lambda done, total: advance(done / total),
            added,
            in_parts=True,
        )
    warn(analysis.notices)
    names += [] if table else outside_tables(analysis)
    length = top or (_SHOWN_AT_FIRST if on_screen else None)
    selection = Selection(
        search, Overlap(kind) if kind else None, length, group_numbers, punctuation, sure_only
    )
    report = make_report(analysis, engine.provenance, names, selection)
    if out:
        report.save(out)
    elif as_json:
        print(report.to_json())
    else:
        print_summary(report)
