"""`cijie recount`."""

from pathlib import Path
from typing import Annotated

import typer

from cijie.commands import options
from cijie.commands.progress import progress_bar
from cijie.commands.train import CorpusOption


def command(
    corpora: Annotated[
        Path,
        typer.Argument(metavar="CORPORA", help="The model's corpora, each with all of its text."),
    ],
    out: Annotated[
        Path, typer.Option("--out", "-o", metavar="DIR", help="A new folder for the model.")
    ],
    model: options.ModelOption = "lstm",
    only: CorpusOption = None,
) -> None:
    """Give a finished model the counts of more text, with no training.

    Example: cijie recount corpora --model bert --out bert-full
    """
    from cijie.core.models.loading import model_folder
    from cijie.core.models.manifest import Manifest
    from cijie.trainer.data.corpora import choose_corpora
    from cijie.trainer.recounting import recount

    folder = model_folder(model)
    before = Manifest.load(folder).data
    with progress_bar("Counting", None):
        after = recount(folder, choose_corpora(corpora, only or ()), out).data
    for name, text in after.items():
        print(f"{name}\t{text['characters']:,} characters (was {before[name]['characters']:,})")
    print(f"Saved the model in {out}")
