"""A whole run: from a folder of corpora and a recipe to a model folder."""

import platform
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator

from cijie.core.criteria import ALL, UNC, resolve
from cijie.core.errors import CijieError
from cijie.core.models.manifest import Manifest
from cijie.core.models.mixture import Mixture
from cijie.core.models.model import NeuralModel
from cijie.core.models.terms import strictest, terms_of
from cijie.core.networks.runner import TorchRunner
from cijie.trainer.building import build, save_model
from cijie.trainer.checkpoint import RunState
from cijie.trainer.continuing import fitted, imitator, only_row_weights, reopen, same_embeddings
from cijie.trainer.data.batches import BatchMaker
from cijie.trainer.data.corpora import Corpus, sample
from cijie.trainer.data.counting import count_strings
from cijie.trainer.data.grafting import with_grafts
from cijie.trainer.data.reading import read_training_text
from cijie.trainer.data.sampling import corpus_shares
from cijie.trainer.data.teaching import check_teacher, label
from cijie.trainer.dev import DevSets, calibrate, dev_f1
from cijie.trainer.grading import fit_grader
from cijie.trainer.loop import TrainingState, optimise
from cijie.trainer.recipes import Recipe
from cijie.trainer.recounting import corpora_of

MODEL_FOLDER = "model"


def train(
    corpora: Sequence[Corpus],
    recipe: Recipe,
    folder: Path,
    *,
    minutes: float | None = None,
    teacher: Path | None = None,
    start: Path | None = None,
    rows: Sequence[str] = (),
    report: Callable[[TrainingState], None] = lambda _: None,
) -> NeuralModel | None:
    """Write `folder/model`. The main process also gets the unexported model back.

    `start` is a model to go on from, which is recounted. With `rows`, only these change.
    """
    earlier = Manifest.load(start) if start else None
    if start and earlier:
        recipe, corpora = fitted(recipe, start, earlier), corpora_of(earlier, corpora)
    criteria = [corpus.name for corpus in corpora]
    _check_request(criteria, recipe, teacher, start, rows)
    rows = resolve(rows, criteria) if rows else ()
    if rows:
        recipe = replace(recipe, weight_decay=0.0)  # it would shrink the other rows too
    teaching = check_teacher(teacher, criteria) if teacher else None
    origins = {
        "teacher": teaching.checksum if teaching else None,
        "start": _describe(earlier) if earlier else None,
        "tuned_rows": list(rows) or None,
    }
    folder.mkdir(parents=True, exist_ok=True)
    dev = {c.name: sample(c.read_some("dev"), recipe.dev_characters, seed=0) for c in corpora}
    text, data = read_training_text(
        corpora, folds=recipe.folds, punctuating=recipe.punctuating, seed=recipe.seed
    )
    lexicon, held_out = count_strings(text, [*criteria, UNC], recipe.folds)

    accelerator = _accelerator()
    torch.manual_seed(recipe.seed)
    network, vocabulary = reopen(start, recipe) if start else build(recipe, text.symbols, lexicon)
    imitated, freezing = None, only_row_weights if rows else nullcontext
    if recipe.imitating:
        imitated, freezing = network.eval(), same_embeddings
        network = imitator(imitated, BatchMaker(text, lexicon, held_out, vocabulary, recipe))
        imitated.to(accelerator.device)
    settings = recipe.settings() | origins | {"processes": accelerator.num_processes}
    inherited = (one.terms for one in (teaching, earlier) if one)
    shape, terms = asdict(network.shape), strictest([terms_of(criteria), *inherited])
    manifest = Manifest(recipe.kind, criteria, recipe.window, shape, settings, data, terms=terms)
    if recipe.mixture:
        kept = earlier.mixture if earlier and (rows or imitated) else None  # as the classifier is
        shares = corpus_shares(text, _balance(settings)).tolist()
        manifest = replace(manifest, mixture=kept or Mixture(shares, lean=recipe.mixture_lean))
    runner = TorchRunner(network, mixed_precision=True)
    model = NeuralModel(recipe.kind, manifest, lexicon, vocabulary, runner)

    text = with_grafts(text, recipe.grafting, recipe.seed)
    if rows:
        text = text.take(np.flatnonzero(np.isin(text.corpus, list(map(criteria.index, rows)))))
    labels = None
    if teacher:
        labels = label(teacher, text, criteria, recipe.teacher_units, accelerator.device)
    watched = {name: dev[name] for name in rows or criteria}
    with freezing(network):
        state = optimise(
            network,
            BatchMaker(text, lexicon, held_out, vocabulary, recipe, labels, bool(rows)),
            lambda: mean(dev_f1(model, watched).values()),
            accelerator,
            folder,
            settings | {"minutes": minutes, "data": data},
            minutes,
            report,
            imitated,
        )
        accelerator.end_training()
        if not accelerator.is_main_process:
            return None
        accelerator.unwrap_model(network, keep_fp32_wrapper=False)
        network.load_learned_weights(state.best_weights)

    network.eval()
    model.manifest = _measured(model, dev, state, accelerator.device)
    model.manifest = replace(model.manifest, grader=fit_grader(model, dev))
    save_model(folder / MODEL_FOLDER, network, vocabulary, lexicon, model.manifest)
    return model


def _measured(model: NeuralModel, dev: DevSets, state: RunState, device: torch.device) -> Manifest:
    """The model's manifest, with how its run went and its calibration."""
    outcome = {
        "steps_run": state.step,
        "best_step": state.best_step,
        "minutes": round(state.seconds / 60, 1),
        "hardware": _hardware(device),
        "dev_f1": dev_f1(model, dev),
        "dev_f1_unc": dev_f1(model, dev, UNC),
    }
    training = model.manifest.training | outcome
    return replace(model.manifest, training=training, calibration=calibrate(model, dev))


def _check_request(
    criteria: Sequence[str],
    recipe: Recipe,
    teacher: Path | None,
    start: Path | None,
    rows: Sequence[str],
) -> None:
    if reserved := [name for name in criteria if name.upper() in (UNC, ALL.upper())]:
        raise CijieError("A corpus cannot be called {name}. Rename its folder.", name=reserved[0])
    if teacher and recipe.kind != "lstm":
        raise CijieError("Only an lstm preset can learn from a teacher.")
    if recipe.imitating and (recipe.kind != "lstm" or rows or teacher or not start):
        raise CijieError("Imitating needs an lstm as --start, and takes no --row or --teacher.")
    if rows and (teacher or not start):
        raise CijieError("--row needs --start, and takes no --teacher.")


def _describe(start: Manifest) -> dict[str, Any]:
    return {"checksum": start.checksum, "training": start.training, "data": start.data}


def _balance(settings: dict[str, Any]) -> float:
    """The balance of corpora at which the classifier last learned from their text."""
    while settings.get("tuned_rows") or settings.get("imitating"):
        settings = settings["start"]["training"]
    return float(settings["balance"])


def _accelerator() -> Accelerator:
    if not torch.cuda.is_available():
        return Accelerator(cpu=True, mixed_precision="no")
    torch.set_float32_matmul_precision("high")
    # cuDNN's attention plans anew for every shape, and here every batch has its own.
    torch.backends.cuda.enable_cudnn_sdp(False)
    has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return Accelerator(mixed_precision="bf16" if has_bf16 else "fp16")


def _hardware(device: torch.device) -> str:
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    return f"{torch.get_num_threads()} {platform.machine()} cores"
