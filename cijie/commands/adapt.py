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
from cijie.core.models.own.criterion import check_name
from cijie.core.models.own.folder import FIRST_BASE
from cijie.core.translation import ENGLISH
from cijie.trainer.adaptation.held_out import HeldOutScores, Worth
from cijie.trainer.adaptation.learning import adapt
from cijie.workbench import criteria
from cijie.workbench.workspace import open_workspace


def command(
    gold: Annotated[
        Path, typer.Argument(metavar="GOLD", help="Segmented text, or an annotation file.")
    ],
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The new criterion's name.")],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="DIR", help="Its folder; else it is stored by name."),
    ] = None,
    model: options.ModelOption = FIRST_BASE,
    as_json: options.JsonOption = False,
    encoding: options.EncodingOption = None,
    input_format: options.InputFormatOption = None,
    column: options.ColumnOption = None,
    sheet: options.SheetOption = None,
    header_row: options.HeaderRowOption = None,
) -> None:
    """Learn a new criterion from your gold, on top of a model, and test it on held-out text.

    Example: cijie adapt gold.txt --name MED
    """
    check_name(name)
    folder = out or criteria.folder_for(name)
    check_destination(folder, [gold, *(options.engine_files(model) if out else ())], folder=True)
    sentences = read_gold(gold, ReadOptions(input_format, encoding, column, sheet, header_row))
    terms = options.open_model(model).manifest.terms
    with progress_bar("Learning", 1) as advance:

        def progress(done: float, total: float) -> None:
            advance(done / total)

        if out:
            report = adapt(sentences, name, out, progress, model)
        else:
            lesson = criteria.Lesson(name, sentences, gold.name, model)
            with open_workspace() as workspace:
                replaced = criteria.own_called(workspace, name)
                report = criteria.learn(workspace, lesson, replaced, progress)
    if as_json:
        figures = {
            key: value._asdict() if hasattr(value, "_asdict") else value
            for key, value in asdict(report).items()
        }
        about = {"name": name, "folder": str(folder), "model_terms": terms.value}
        verdict = {"is_better": report.is_better, "verdict": report.worth.value}
        print(json.dumps(about | verdict | figures, ensure_ascii=False))
        return
    print("\n".join(_lines(name, report)))
    print(f"It is built on {model}. {terms.describe(ENGLISH)}")
    source = f" --model {shlex.quote(str(out or model))}" if out or model != FIRST_BASE else ""
    print(f"Use it with: cijie segment{source} --criterion {name}")
    if out:
        print(f"To use it by name, in the app too, copy it to {criteria.folder_for(name)}.")


def _lines(name: str, report: HeldOutScores) -> Iterator[str]:
    best, count = report.best_built_in, f"{report.sentences:,} sentences"
    if not report.has_figures:
        yield f"{count} are too few to tell whether {name} is better than {best}. Annotate more."
        return
    yield f"Held-out word F1 on {count} ({report.folds} stretches):"
    for title, estimate in ((name, report.f1), (f"{best} (best built-in)", report.built_in_f1)):
        yield "  {:.2%}  (95% interval {:.2%} to {:.2%})  ".format(*estimate) + title
    gain = "{:+.2f} points, 95% interval {:+.2f} to {:+.2f}".format(*(100 * x for x in report.gain))
    if report.worth is Worth.BETTER:
        yield f"{name} is better than {best}: {gain}."
    elif report.worth is Worth.NO_BETTER:
        yield f"{name} is no better than {best}: {gain}. Use {best}, or annotate more."
    else:
        yield f"{count} are too few to tell {name} from {best}: {gain}. Annotate more."
