"""The two papers' ablations, small enough to rerun."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from filelock import FileLock

from core.criteria import UNC
from core.dictionary.entry import Entry
from core.dictionary.index import Dictionary
from core.engine import Engine
from core.errors import CijieError
from core.models.model import Model
from core.scoring import Counts, count
from core.storage import replacing
from trainer.corpora import Corpus, sample
from trainer.loop import Status
from trainer.recipes import preset
from trainer.training import train

FORMAT_VERSION = 1
_TEST_CHARACTERS = 20_000  # of each corpus; all of UD's test set fits

Scores = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Experiment:
    preset: str
    scale: tuple[str, ...]  # settings that shrink the paper's recipe
    runs: Mapping[str, tuple[str, ...]]  # for each label, the settings that are under study


_SMALL_BERT = (
    "steps=800",
    "batch_units=4000",
    "learning_rate=0.0001",
    "balance=0.5",
    "evaluations=1",
    "dev_characters=2000",
)
EXPERIMENTS = {
    "sun-steps": Experiment(
        "sun",
        (),
        {
            "baseline": ("dense_dictionary=0",),
            "+ vectors": ("dictionary_dropout=0", "coining=0"),
            "+ dropout": ("coining=0",),
            "+ coining": (),
        },
    ),
    "chou-denoising": Experiment(
        "chou", _SMALL_BERT, {f"{r:.0%}": (f"denoising={r}",) for r in (0.1, 0.3, 0.6)}
    ),
    "chou-classifier": Experiment(
        "chou", _SMALL_BERT, {"with": (), "without": ("classifier_weight=0",)}
    ),
    "chou-length": Experiment(
        "chou", _SMALL_BERT, {str(n): (f"window={n}",) for n in (16, 64, 509)}
    ),
}


def run_experiment(
    name: str,
    corpora: Sequence[Corpus],
    folder: Path,
    settings: Sequence[str],
    report: Callable[[Status], None],
) -> dict[str, Any]:
    """Train each variant in a folder of its own, resuming any that was begun, and score it."""
    if name not in EXPERIMENTS:
        raise CijieError(
            "Unknown experiment {name!r}. Choose from {choices}.",
            name=name,
            choices=", ".join(EXPERIMENTS),
        )
    for corpus in corpora:
        corpus.require("test")
    experiment = EXPERIMENTS[name]
    base = preset(experiment.preset).changed([*experiment.scale, *settings])
    runs = []
    for number, (label, changes) in enumerate(experiment.runs.items(), start=1):
        recipe = base.changed(changes)
        if model := train(corpora, recipe, folder / f"{name}-{number}", report=report):
            conditions = _dictionary_conditions if recipe.kind == "lstm" else _hint_conditions
            scores = conditions(model, corpora)
            runs.append({"label": label, "settings": model.manifest.training, "scores": scores})
    names = ", ".join(corpus.name for corpus in corpora)
    place = f"corpora/{names}" if len(corpora) == 1 else "corpora"
    options = "".join(f" --set {setting}" for setting in settings)
    return {
        "command": f"cijie experiment {name} {place} --out ablations.json{options}",
        "scale": (
            f"{base.steps:,} steps of {base.batch_units:,} characters on {names}; one seed; "
            f"scored on up to {_TEST_CHARACTERS:,} characters of each test set"
        ),
        "runs": runs,
    }


def record(path: Path, name: str, outcome: Mapping[str, Any]) -> None:
    """Add an experiment to a file that may hold others."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock")):
        experiments = recorded(path) | {name: outcome}
        content = {"format_version": FORMAT_VERSION, "experiments": experiments}
        with replacing(path) as draft:
            draft.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def recorded(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes())["experiments"]) if path.exists() else {}
    except (ValueError, KeyError, TypeError):
        raise CijieError(
            "{file} is not a file of experiments. Choose another.", file=path
        ) from None


def _hint_conditions(model: Model, corpora: Sequence[Corpus]) -> Scores:
    return {
        "hinted": _means([_test(Engine(model), corpus, corpus.name) for corpus in corpora]),
        UNC: _means([_test(Engine(model), corpus, UNC) for corpus in corpora]),
    }


def _dictionary_conditions(model: Model, corpora: Sequence[Corpus]) -> Scores:
    def with_words_of(split: str | None, corpus: Corpus) -> Counts:
        words = set(corpus.text(split).split()) if split else set()
        dictionary = Dictionary(Entry(word) for word in words if len(word) > 1)
        return _test(Engine(model, [dictionary]), corpus, corpus.name)

    splits: dict[str, str | None] = {"no dictionary": None}
    if model.manifest.training["dense_dictionary"]:
        splits |= {"training dictionary": "train", "test dictionary": "test"}
    return {name: _means([with_words_of(s, c) for c in corpora]) for name, s in splits.items()}


def _test(engine: Engine, corpus: Corpus, row: str) -> Counts:
    gold = sample(corpus.read("test"), _TEST_CHARACTERS, seed=0)
    results = engine.batch([sentence.text for sentence in gold], row)
    return count(gold, [rows[row] for rows in results], corpus.known_words())


def _means(counts: Sequence[Counts]) -> dict[str, float]:
    return {
        "f1": mean(c.f1 or 0.0 for c in counts),
        "oov_recall": mean(c.oov_recall or 0.0 for c in counts),
    }
