"""`cijie experiment`."""

from pathlib import Path
from typing import Annotated

import typer

from cijie.commands.options import console_beside
from cijie.commands.train import CorporaArgument, CorpusOption, SettingsOption, training_progress


def command(
    name: Annotated[
        str, typer.Argument(help="sun-steps, chou-denoising, chou-classifier or chou-length.")
    ],
    corpora: CorporaArgument,
    out: Annotated[Path, typer.Option("--out", "-o", help="The JSON file to add the scores to.")],
    runs: Annotated[Path, typer.Option(help="Where the runs are kept and resumed.")] = Path("runs"),
    only: CorpusOption = None,
    settings: SettingsOption = None,
) -> None:
    """Rerun one of the papers' ablations at a small scale.

    Example: cijie experiment sun-steps corpora/UD --out ablations.json
    """
    from cijie.core.formats.destinations import check_destination, resumable
    from cijie.trainer.data.corpora import choose_corpora, corpus_files

    check_destination(out, corpus_files([corpora]))
    from cijie.trainer.evaluation.ablations import record, recorded, run_experiment  # torch

    with resumable(out) as file:
        recorded(file)  # a wrong file is refused before the training, not after it
        chosen = choose_corpora(corpora, only or ())
        with training_progress() as report:
            outcome = run_experiment(name, chosen, runs, settings or (), report)
        if outcome["runs"]:
            record(file, name, outcome)
    for run in outcome["runs"]:
        for condition, scores in run["scores"].items():
            line = f"{run['label']}\t{condition}\tF1 {100 * scores['f1']:.2f}"
            print(line, file=console_beside(out))
