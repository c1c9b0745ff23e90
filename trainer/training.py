"""A whole run: from a folder of corpora and a recipe to a model folder."""

import platform
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from accelerate import Accelerator

from core.criteria import ALL, UNC
from core.errors import CijieError
from core.models.manifest import Manifest
from core.models.model import NeuralModel
from core.networks.runner import TorchRunner
from core.segmentation import Segmentation
from core.storage import checksum
from trainer.batches import BatchMaker
from trainer.building import build, save_model
from trainer.corpora import Corpus, sample
from trainer.counting import count_strings
from trainer.dev import calibrate, dev_f1
from trainer.loop import Status, optimise
from trainer.recipes import Recipe
from trainer.teaching import check_teacher, label
from trainer.text import TrainingText

MODEL_FOLDER = "model"


def train(
    corpora: Sequence[Corpus],
    recipe: Recipe,
    folder: Path,
    *,
    minutes: float | None = None,
    teacher: Path | None = None,
    report: Callable[[Status], None] = lambda _: None,
) -> NeuralModel | None:
    """Write `folder/model`. The main process also gets the unexported model back."""
    criteria = [corpus.name for corpus in corpora]
    if reserved := [name for name in criteria if name.upper() in (UNC, ALL.upper())]:
        raise CijieError("A corpus cannot be called {name}. Rename its folder.", name=reserved[0])
    if teacher and recipe.kind != "lstm":
        raise CijieError("Only an lstm preset can learn from a teacher.")
    taught_by = check_teacher(teacher, criteria).checksum if teacher else None
    folder.mkdir(parents=True, exist_ok=True)
    dev = {c.name: sample(_read(c, "dev"), recipe.dev_characters, seed=0) for c in corpora}
    text, data = _read_training_text(corpora, recipe.folds)
    lexicon, held_out = count_strings(text, [*criteria, UNC], recipe.folds)

    accelerator = _accelerator()
    labels = None
    if teacher:
        labels = label(teacher, text, criteria, recipe.teacher_units, accelerator.device)
    torch.manual_seed(recipe.seed)
    network, vocabulary = build(recipe, text.symbols, lexicon)
    settings = recipe.settings() | {"teacher": taught_by, "processes": accelerator.num_processes}
    manifest = Manifest(recipe.kind, criteria, recipe.window, asdict(network.shape), settings, data)
    runner = TorchRunner(network, mixed_precision=True)
    model = NeuralModel(recipe.kind, manifest, lexicon, vocabulary, runner)

    state = optimise(
        network,
        BatchMaker(text, lexicon, held_out, vocabulary, recipe, labels),
        lambda: mean(dev_f1(model, dev).values()),
        accelerator,
        folder,
        settings | {"minutes": minutes, "data": data},
        minutes,
        report,
    )
    accelerator.end_training()
    if not accelerator.is_main_process:
        return None

    accelerator.unwrap_model(network, keep_fp32_wrapper=False)
    network.load_learned_weights(state.best_weights)
    network.eval()
    outcome = {
        "steps_run": state.step,
        "best_step": state.best_step,
        "minutes": round(state.seconds / 60, 1),
        "hardware": _hardware(accelerator.device),
        "dev_f1": dev_f1(model, dev),
        "dev_f1_unc": dev_f1(model, dev, UNC),
    }
    calibration = calibrate(model, dev)
    model.manifest = replace(manifest, training=settings | outcome, calibration=calibration)
    save_model(folder / MODEL_FOLDER, network, vocabulary, lexicon, model.manifest)
    return model


def _read(corpus: Corpus, split: str) -> list[Segmentation]:
    sentences = [sentence for sentence in corpus.read(split) if len(sentence)]
    if not sentences:
        raise CijieError("{file} has no words. Add segmented text.", file=corpus.path(split))
    return sentences


def _read_training_text(
    corpora: Sequence[Corpus], folds: int
) -> tuple[TrainingText, dict[str, Any]]:
    texts = [_read(corpus, "train") for corpus in corpora]
    data = {
        corpus.name: {
            "sentences": len(sentences),
            "words": sum(map(len, sentences)),
            "characters": sum(len(sentence.text) for sentence in sentences),
            "sha256": checksum(corpus.path("train")),
        }
        for corpus, sentences in zip(corpora, texts, strict=True)
    }
    return TrainingText.of(texts, folds), data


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
