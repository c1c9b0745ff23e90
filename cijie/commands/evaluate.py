"""`cijie evaluate`: measure a model on a folder of corpora."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cijie.commands.options import console_beside, open_model
from cijie.commands.progress import progress_bar
from cijie.core.errors import CijieError

if TYPE_CHECKING:
    from cijie.core.models.model import Model


class Split(StrEnum):
    TEST = "test"
    DEV = "dev"


def command(
    corpora: Annotated[
        Path, typer.Argument(metavar="CORPORA", help="A folder of corpora, or one corpus.")
    ],
    out: Annotated[
        Path,
        typer.Option("--out", "-o", metavar="FILE", help="The result file to write, or to resume."),
    ],
    model: Annotated[
        str,
        typer.Option(
            "--model",
            "-m",
            metavar="NAME",
            help="lstm, bert, open, a folder, or baselines for jieba and maximum matching.",
        ),
    ] = "lstm",
    domain: Annotated[
        list[Path] | None, typer.Option(help="A corpus that the model never trained on.")
    ] = None,
    part: Annotated[
        list[str] | None,
        typer.Option(
            help="Run only this part: scores, domains, hints, dictionaries, transfer, lengths, "
            "scripts, uptake or grades. Repeat it for several."
        ),
    ] = None,
    split: Annotated[Split, typer.Option(help="Tune on dev; keep test for the end.")] = Split.TEST,
    sample: Annotated[
        int | None,
        typer.Option(min=1, help="Characters of each corpus, in place of each part's own size."),
    ] = None,
    whole: Annotated[bool, typer.Option("--whole", help="Take no samples in any part.")] = False,
    source: Annotated[
        str | None, typer.Option(help="The corpus that transfer starts from. [default: MSRA]")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the samples and the bootstrap.")] = 0,
    merge: Annotated[
        list[Path] | None, typer.Option(help="Take finished steps from this result file.")
    ] = None,
    gpu: Annotated[
        bool, typer.Option("--gpu", help="Run a bert model on the GPU, at the same precision.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the results of another model or text.")
    ] = False,
) -> None:
    """Score a model on corpora and write a result file. Run it again to resume.

    Example: cijie evaluate corpora --model lstm --part scores --out lstm.json
    """
    from cijie.core.formats.destinations import check_destination, resumable
    from cijie.trainer.data.corpora import corpus_files
    from cijie.trainer.evaluation.baselines import BASELINES
    from cijie.trainer.evaluation.plan import Evaluation, Request
    from cijie.trainer.evaluation.summary import summarise

    if whole and sample:
        raise CijieError("Give --sample or --whole, not both.")
    check_destination(out, corpus_files([corpora, *(domain or ())]))
    request = Request(
        folder=corpora,
        model=None if model == BASELINES else (_open_on_gpu if gpu else open_model)(model),
        domain_folders=domain or (),
        parts=part or (),
        split=split.value,
        sample=sample,
        whole=whole,
        source=source,
        seed=seed,
    )
    with resumable(out) as file:
        evaluation = Evaluation(request, file, merge or ())
        if evaluation.starts_afresh and not overwrite:
            raise CijieError(
                "{file} measured another model or other text. "
                "Choose another name, or add --overwrite.",
                file=out,
            )
        with progress_bar("Evaluating", len(evaluation.pending)) as advance:
            evaluation.run(advance)
    print("\n".join(summarise(evaluation.record)), end="", file=console_beside(out))


def _open_on_gpu(model: str) -> "Model":
    from cijie.core.models.loading import model_folder
    from cijie.core.networks.runner import load_bert

    return load_bert(model_folder(model), "cuda")
