"""From gold sentences to a criterion, and to an honest figure for it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from cijie.core.criteria import UNC
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.models.features import corpus_features
from cijie.core.models.loading import load_model, model_folder
from cijie.core.models.manifest import Manifest
from cijie.core.models.model import Model
from cijie.core.models.own.criterion import OWN_ROW, OwnCriterion, check_name, features_over
from cijie.core.models.own.features import LOGIT_SCALE, Features
from cijie.core.models.own.folder import check_target, save_criterion
from cijie.core.models.own.model import AdaptedModel
from cijie.core.progress import Progress, unwatched
from cijie.core.scoring.bootstrap import Estimate, differences, estimates
from cijie.core.scoring.counts import Counts, total
from cijie.core.scoring.ranking import counts_by_criterion
from cijie.core.text.constraints import Constraints
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.adaptation.regression import fit_weights
from cijie.trainer.data.counting import count_strings
from cijie.trainer.data.text import TrainingText, gold_gaps

BASE_MODEL = "lstm"
FEWEST_SENTENCES = 10
MOST_CHARACTERS = 500_000
FOLDS = 5

_COUNTING_FOLDS = 10
_PENALTY = 3.0
_TRUST_IN_ANCHOR = 0.25  # with little gold, the criterion stays near its closest row


@dataclass(frozen=True)
class HeldOutScores:
    """Word F1 on the gold, with each sentence cut by a criterion that never saw it."""

    sentences: int
    folds: int
    f1: Estimate
    best_built_in: str
    built_in_f1: Estimate
    gain: Estimate

    @property
    def is_better(self) -> bool:
        return self.gain.low > 0

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        stored = manifest.training["held_out"]
        estimates = {name: Estimate(*stored[name]) for name in ("f1", "built_in_f1", "gain")}
        return cls(**stored | estimates)


def adapt(
    gold: Sequence[Segmentation], name: str, folder: Path, progress: Progress = unwatched
) -> HeldOutScores:
    """Measure by cross-validation, learn from all the gold, and write the criterion's folder."""
    check_name(name)
    check_target(folder, name)
    check_gold(gold)
    base = load_model(BASE_MODEL)
    anchor, built_in = closest_row(gold, base)

    def stage(number: int) -> Callable[[float], None]:
        return lambda share: progress(number + share, FOLDS + 1)

    folds = _folds(gold)
    held_out = [Counts()] * len(gold)
    for fold in range(FOLDS):
        inside = [number for number, own in enumerate(folds) if own == fold]
        others = [sentence for sentence, own in zip(gold, folds, strict=True) if own != fold]
        counts = score(learn(others, name, base, anchor, stage(fold)), [gold[n] for n in inside])
        for number, count in zip(inside, counts, strict=True):
            held_out[number] = count
    report = HeldOutScores(
        sentences=len(gold),
        folds=FOLDS,
        f1=estimates(held_out)["f1"],
        best_built_in=anchor,
        built_in_f1=estimates(built_in)["f1"],
        gain=differences(held_out, built_in)["f1"],
    )
    criterion = learn(gold, name, base, anchor, stage(FOLDS))
    save_criterion(criterion, asdict(report), model_folder(BASE_MODEL), folder)
    return report


def check_gold(gold: Sequence[Segmentation]) -> None:
    if (count := len({sentence.text for sentence in gold})) < FEWEST_SENTENCES:
        raise CijieError(
            "Learning needs {needed} different gold sentences, and there are {count}. "
            "A few hundred work well.",
            needed=FEWEST_SENTENCES,
            count=count,
        )
    if (characters := sum(len(sentence.text) for sentence in gold)) > MOST_CHARACTERS:
        raise CijieError(
            "This gold has {count:,} characters, and a criterion is learned from up to {limit:,}. "
            "Use a part of it, or train a model on it with `cijie train`.",
            count=characters,
            limit=MOST_CHARACTERS,
        )


def closest_row(gold: Sequence[Segmentation], base: Model) -> tuple[str, list[Counts]]:
    counts = counts_by_criterion(gold, Engine(base), base.criteria)
    return max(counts.items(), key=lambda item: total(item[1]).f1 or 0)


def learn(
    gold: Sequence[Segmentation],
    name: str,
    base: Model,
    anchor: str,
    tick: Callable[[float], None] = lambda _: None,
) -> OwnCriterion:
    gold = [gold[n] for n in np.argsort(_first_appearances(gold), kind="stable")]
    units, is_cut = gold_gaps(gold)
    constraints = Constraints.of(units)
    rows = base.predict(units, np.zeros((0, 2), np.int64), constraints.cuts, base.criteria).gaps
    # Each sentence sees the counts of the others only, as a new sentence will.
    text = TrainingText.of([gold], _COUNTING_FOLDS)
    lexicon, held_out = count_strings(text, (OWN_ROW, UNC), _COUNTING_FOLDS)
    hits = lexicon.index.find(units.symbols, units.ends_line)
    own_counts = corpus_features(hits, held_out, text.fold * len(lexicon.rows))
    measures, patterns = features_over(base, units, constraints.cuts, rows, own_counts)

    free = constraints.free
    if not free.any():
        raise CijieError("This gold has no gap that a model decides. Is it Chinese text?")
    prior = np.zeros(measures.shape[1], dtype=np.float32)
    prior[base.criteria.index(anchor)] = _TRUST_IN_ANCHOR / LOGIT_SCALE
    features = Features(measures[free], patterns[free])
    weights = fit_weights(features, is_cut[free], prior, _PENALTY, tick)
    return OwnCriterion(name, base, anchor, lexicon, weights)


def score(criterion: OwnCriterion, gold: Sequence[Segmentation]) -> list[Counts]:
    engine = Engine(AdaptedModel(criterion.base, [criterion]))
    return counts_by_criterion(gold, engine, [criterion.name])[criterion.name]


def _first_appearances(gold: Sequence[Segmentation]) -> list[int]:
    """Numbers the different texts, so that the repeats of one can be held out together."""
    numbers: dict[str, int] = {}
    return [numbers.setdefault(sentence.text, len(numbers)) for sentence in gold]


def _folds(gold: Sequence[Segmentation]) -> list[int]:
    """Stretches of the gold, since neighbours share their words."""
    numbers = _first_appearances(gold)
    different = max(numbers) + 1
    return [number * FOLDS // different for number in numbers]
