"""`cijie train`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from cijie.trainer.loop import TrainingState

CorporaArgument = Annotated[
    Path, typer.Argument(help="A folder of corpora, each with train.txt and dev.txt.")
]
CorpusOption = Annotated[
    list[str] | None, typer.Option("--corpus", help="Use only this corpus. Repeat it for several.")
]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a setting, such as seed=2."),
]


def command(
    corpora: CorporaArgument,
    out: Annotated[
        Path, typer.Option("--out", "-o", help="The run's folder. The model goes in OUT/model.")
    ],
    preset: Annotated[
        str,
        typer.Option(
            help="lstm, bert, open, lstm-cpu, bert-cpu, lstm-rows, bert-rows, lstm-slim, sun "
            "or chou."
        ),
    ] = "lstm-cpu",
    minutes: Annotated[
        float | None, typer.Option(min=0.01, help="Fit the schedule into this much training time.")
    ] = None,
    teacher: Annotated[
        str | None, typer.Option(help="A bert model for an lstm to learn from: bert or a folder.")
    ] = None,
    start: Annotated[
        str | None,
        typer.Option(help="A model to recount and go on from: lstm, bert or a folder."),
    ] = None,
    rows: Annotated[
        list[str] | None,
        typer.Option("--row", help="With --start, change only this row. Repeat it for several."),
    ] = None,
    only: CorpusOption = None,
    settings: SettingsOption = None,
) -> None:
    """Train a model. Repeat the command to resume a run that was stopped.

    Example: cijie train corpora --preset lstm-cpu --minutes 20 --out runs/lstm
    """
    from cijie.core.models.loading import model_folder
    from cijie.trainer import recipes, training
    from cijie.trainer.data.corpora import choose_corpora

    recipe = recipes.preset(preset).changed(settings or ())
    with training_progress() as report:
        model = training.train(
            choose_corpora(corpora, only or ()),
            recipe,
            out,
            minutes=minutes,
            teacher=model_folder(teacher) if teacher else None,
            start=model_folder(start) if start else None,
            rows=rows or (),
            report=report,
        )
    if model:
        for name, f1 in model.manifest.training["dev_f1"].items():
            print(f"{name}\tdev F1 {100 * f1:.2f}")
        print(f"Saved the model in {out / training.MODEL_FOLDER}")


@contextmanager
def training_progress() -> Iterator[Callable[["TrainingState"], None]]:
    """A bar on a terminal, and everywhere a line for each dev score."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Preparing the corpora", total=None)

        def report(status: "TrainingState") -> None:
            bar.update(task, description=f"Step {status.step:,}", total=1, completed=status.done)
            if status.dev_f1 is not None:
                left = status.seconds * (1 - status.done) / status.done / 60
                print(
                    f"step {status.step} ({status.done:.0%}): dev F1 {100 * status.dev_f1:.2f}, "
                    f"{left:.1f} min left",
                    file=sys.stderr,
                    flush=True,
                )

        yield report
