"""Learns from the dev sets which of a model's words to trust."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints
from cijie.core.engine import Engine
from cijie.core.evidence.clues import Clues
from cijie.core.evidence.familiarity import pair_scores
from cijie.core.evidence.passage import Passage
from cijie.core.evidence.slips import find_slips, gap_keys, tally_slips
from cijie.core.models.grader import MODEL_CLUE, Grader
from cijie.core.models.model import Model
from cijie.core.models.own.features import Features
from cijie.core.progress import Progress, unwatched
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.adaptation.regression import Regression
from cijie.trainer.dev import DevSets

_FOLDS = 5
_PENALTY = 10.0  # draws the weights towards the model's own probabilities


class _Examples(NamedTuple):
    """What one dev set teaches."""

    measures: Mapping[str, Floats]  # by word
    is_right: Bools
    slips: dict[str, list[int]]
    familiarity: float  # NaN for a text with no two Chinese characters in a row


def fit_grader(model: Model, dev: DevSets, report: Progress = unwatched) -> Grader:
    """A logistic regression from the clues to whether the gold has the word, shared by all rows."""
    taught = {}
    for name, gold in dev.items():
        taught[name] = _examples(model, name, gold)
        report(len(taught), len(dev))
    parts = list(taught.values())
    names = list(parts[0].measures)
    measures = np.stack([np.concatenate([p.measures[name] for p in parts]) for name in names], 1)
    is_right = np.concatenate([part.is_right for part in parts])
    features = Features(measures, np.zeros((len(measures), 0), dtype=np.uint64))
    prior = np.array([name == MODEL_CLUE for name in names], dtype=np.float32)
    regression = Regression(features, is_right, np.ones(len(measures), dtype=np.float32))
    weights = regression.fit(prior, np.full_like(prior, _PENALTY), _PENALTY, unwatched).measures
    return Grader(
        {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)},
        {name: part.slips for name, part in taught.items()},
        min((round(p.familiarity, 3) for p in parts if not np.isnan(p.familiarity)), default=None),
        {name: sum(len(sentence.text) for sentence in gold) for name, gold in dev.items()},
    )


def _examples(model: Model, name: str, gold: Sequence[Segmentation]) -> _Examples:
    engine, texts = Engine(model), [sentence.text for sentence in gold]
    rows = [line[name] for line in engine.stream(texts, name)]
    passage = Passage(model, texts)
    units, truth = passage.units, passage.spans(gold)
    free = engine.free_gaps(units, [name])[name]
    clues = Clues(model, passage, name, rows, free, {})
    keys, is_wrong = gap_keys(units, clues.is_cut), clues.is_cut != np.isin(units.ends, truth[:, 1])

    # A word must not learn of a slip from itself, or from its own document.
    folds = np.arange(len(units)) * _FOLDS // len(units)
    for fold in range(_FOLDS):
        others = free & (folds != fold)
        slips = tally_slips(keys[others], is_wrong[others])
        found = find_slips(slips, units, clues.is_cut, free, clues.pasts)
        held_out = folds[clues.firsts] == fold
        for column, values in zip(clues.slips, found, strict=True):
            column[held_out] = values[held_out]

    kept = ~clues.is_ruled
    scores = pair_scores(units, passage.counts(model.lexicon))
    scores = scores[~np.isnan(scores)]
    return _Examples(
        {clue: values[kept].astype(np.float32) for clue, values in clues.measures().items()},
        _among(clues.spans, truth)[kept],
        tally_slips(keys[free], is_wrong[free]),
        float(scores.mean()) if len(scores) else np.nan,
    )


def _among(spans: Ints, others: Ints) -> Bools:
    return np.isin(spans @ [1 << 32, 1], others @ [1 << 32, 1])
