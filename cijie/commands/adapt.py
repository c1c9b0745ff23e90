"""`cijie adapt`: a criterion of one's own, learned from a gold file."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.progress import progress_bar
from cijie.core.annotation.files import read_gold
from cijie.core.formats.destinations import check_destination
from cijie.core.formats.records import ReadOptions
from cijie.trainer.adaptation.learning import HeldOutScores
from cijie.workbench.criteria import folder_for, learn
from cijie.workbench.workspace import open_workspace


def command(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="Segmented text, or an annotation file.")
    ],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The new criterion's name.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="Its folder; else it is kept for the app."),
    ] = None,
    as_json: options.JsonOption = False,
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Learn a new criterion from your gold, on top of lstm, and measure it on held-out sentences.

    Example: cijie adapt gold.txt --name MED --out med-model
    """
    folder = out or folder_for(name)
    check_destination(folder, [gold], folder=True)
    sentences = read_gold(gold, ReadOptions(input_format, encoding, column, sheet, header_row))
    with progress_bar("Learning", 1) as advance, open_workspace() as workspace:
        report = learn(workspace, sentences, name, lambda done, total: advance(done / total), out)
    if as_json:
        figures = {
            key: value._asdict() if hasattr(value, "_asdict") else value
            for key, value in asdict(report).items()
        }
        about = {"name": name, "folder": str(folder), "is_better": report.is_better}
        print(json.dumps(about | figures, ensure_ascii=False))
        return
    print("\n".join(_lines(name, report)))
    print(f"Use it with: cijie segment --model {shlex.quote(str(folder))} --criterion {name}")
    if out:
        print(f"For a row in the app, copy that folder to {folder_for(name)}, or leave out --out.")


def _lines(name: str, report: HeldOutScores) -> Iterator[str]:
    best = report.best_built_in
    yield f"Held-out word F1 on {report.sentences:,} sentences ({report.folds} folds):"
    for title, estimate in ((name, report.f1), (f"{best} (best built-in)", report.built_in_f1)):
        yield "  {:.2%}  (95% interval {:.2%} to {:.2%})  ".format(*estimate) + title
    gain = "{:+.2f} points, 95% interval {:+.2f} to {:+.2f}".format(*(100 * x for x in report.gain))
    if report.is_better:
        yield f"{name} is better than {best}: {gain}."
    else:
        yield f"{name} is no better than {best}: {gain}. Use {best}, or annotate more."
