"""`cijie calibrate`: learn a model's grades from the dev sets."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from cijie.commands.options import open_model
from cijie.commands.progress import progress_bar
from cijie.core.errors import CijieError


def command(
    folder: Annotated[Path, typer.Argument(metavar="MODEL", help="A trained model's folder.")],
    corpora: Annotated[
        Path, typer.Argument(metavar="CORPORA", help="Its folder of corpora, each with dev.txt.")
    ],
    characters: Annotated[
        int | None,
        typer.Option("--sample", min=1, help="Characters of each dev set. [default: all]"),
    ] = None,
) -> None:
    """Learn which of a model's words to trust, and keep that in its manifest. No cut changes.

    `cijie train` ends with this step, so it is for a model that was trained by an earlier version.

    Example: cijie calibrate runs/lstm/model corpora
    """
    from cijie.core.models.manifest import Manifest
    from cijie.core.models.own.folder import KIND
    from cijie.trainer.data.corpora import choose_corpora, sample
    from cijie.trainer.grading import fit_grader

    manifest = Manifest.load(folder)
    if manifest.kind == KIND:
        raise CijieError("An own criterion has no dev set. Its words are graded without one.")
    chosen = choose_corpora(corpora, manifest.criteria)
    dev = {corpus.name: sample(corpus.read_some("dev"), characters, seed=0) for corpus in chosen}
    model = open_model(str(folder.resolve()))
    with progress_bar("Calibrating", len(dev)) as advance:
        grader = fit_grader(model, dev, lambda done, _: advance(done))
    replace(manifest, grader=grader).rewrite(folder)
    print(f"Learned the grades of {folder} from {sum(grader.characters.values()):,} characters.")
