"""The two papers' ablations, small enough to rerun."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from cijie.core.criteria import UNC
from cijie.core.errors import CijieError
from cijie.core.models.bert.shape import BertShape
from cijie.core.models.model import HINTED
from cijie.core.scoring.counts import total
from cijie.core.storage import replacing
from cijie.trainer.data.corpora import Corpus
from cijie.trainer.evaluation.corpus import EvaluatedCorpus
from cijie.trainer.evaluation.sampled_model import SampledModel
from cijie.trainer.loop import TrainingState
from cijie.trainer.recipes import preset
from cijie.trainer.training import train

FORMAT_VERSION = 1

Scores = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Experiment:
    preset: str
    scale: tuple[str, ...]  # settings that shrink the paper's recipe
    test_characters: int  # of each corpus
    runs: Mapping[str, tuple[str, ...]]  # for each label, the settings that are under study


def _small_bert(runs: Mapping[str, tuple[str, ...]]) -> Experiment:
    """A few minutes a run on one core."""
    scale = "layers=2 steps=400 batch_units=500 learning_rate=0.0003 balance=0 evaluations=1"
    return Experiment("chou", (*scale.split(), "dev_characters=500"), 8_000, runs)


EXPERIMENTS = {
    "sun-steps": Experiment(
        "sun",
        (),
        20_000,  # all of UD's test set
        {
            "baseline": ("dense_dictionary=0",),
            "+ vectors": ("dictionary_dropout=0", "coining=0"),
            "+ dropout": ("coining=0",),
            "+ coining": (),
        },
    ),
    "chou-denoising": _small_bert({f"{r:.0%}": (f"denoising={r}",) for r in (0.1, 0.3, 0.6)}),
    "chou-classifier": _small_bert({"with": (), "without": ("classifier_weight=0",)}),
    "chou-length": _small_bert({str(n): (f"window={n}",) for n in (8, 32, 509)}),
}


def run_experiment(
    name: str,
    corpora: Sequence[Corpus],
    folder: Path,
    settings: Sequence[str],
    report: Callable[[TrainingState], None],
) -> dict[str, Any]:
    """Train each variant in a folder of its own, resuming any that was begun, and score it."""
    if name not in EXPERIMENTS:
        raise CijieError(
            "Unknown experiment {name!r}. Choose from {choices}.",
            name=name,
            choices=", ".join(EXPERIMENTS),
        )
    tests = [EvaluatedCorpus(corpus, "test") for corpus in corpora]
    experiment = EXPERIMENTS[name]
    base = preset(experiment.preset).changed([*experiment.scale, *settings])
    names = [corpus.name for corpus in corpora]
    runs = []
    for label, changes in experiment.runs.items():
        recipe = base.changed(changes)
        # Named by its settings, so that experiments share the run that they have in common.
        key = hashlib.sha256(repr((recipe, names)).encode()).hexdigest()[:8]
        if model := train(corpora, recipe, folder / f"{experiment.preset}-{key}", report=report):
            conditions = _dictionary_conditions if recipe.kind == "lstm" else _hint_conditions
            scores = conditions(SampledModel(model, experiment.test_characters, seed=0), tests)
            runs.append({"label": label, "settings": model.manifest.training, "scores": scores})
    place = f"corpora/{names[0]}"
    if len(names) > 1:
        place = "corpora" + "".join(f" --corpus {corpus}" for corpus in names)
    options = "".join(f" --set {setting}" for setting in settings)
    depth = f"{base.shape.layers} layers; " if isinstance(base.shape, BertShape) else ""
    return {
        "command": f"cijie experiment {name} {place} --out ablations.json{options}",
        "scale": (
            f"{depth}{base.steps:,} steps of {base.batch_units:,} characters on "
            f"{', '.join(names)}; one seed; scored on up to {experiment.test_characters:,} "
            "characters of each test set"
        ),
        "runs": runs,
    }


def record(path: Path, name: str, outcome: Mapping[str, Any]) -> None:
    """Add an experiment to a file that may hold others."""
    content = {"format_version": FORMAT_VERSION, "experiments": recorded(path) | {name: outcome}}
    with replacing(path) as draft:
        draft.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def recorded(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())["experiments"]) if path.exists() else {}
    except (ValueError, KeyError, TypeError):
        raise CijieError(
            "{file} is not a file of experiments. Choose another.", file=path
        ) from None


def _hint_conditions(sampled: SampledModel, corpora: Sequence[EvaluatedCorpus]) -> Scores:
    return {HINTED: _means(sampled, corpora), UNC: _means(sampled, corpora, hint=UNC)}


def _dictionary_conditions(sampled: SampledModel, corpora: Sequence[EvaluatedCorpus]) -> Scores:
    splits: dict[str, str | None] = {"no dictionary": None}
    if sampled.model.manifest.training["dense_dictionary"]:
        splits |= {"training dictionary": "train", "test dictionary": "test"}
    return {name: _means(sampled, corpora, words_of=split) for name, split in splits.items()}


def _means(
    sampled: SampledModel,
    corpora: Sequence[EvaluatedCorpus],
    hint: str | None = None,
    words_of: str | None = None,
) -> dict[str, float]:
    counts = []
    for corpus in corpora:
        row, dictionary = hint or corpus.name, words_of and corpus.dictionary(words_of)
        by_row = sampled.count(
            sampled.gold(corpus), [row], corpus.known, [dictionary] if dictionary else []
        )
        counts.append(total(by_row[row]))
    return {
        "f1": mean(c.f1 or 0.0 for c in counts),
        "oov_recall": mean(c.oov_recall or 0.0 for c in counts),
    }
