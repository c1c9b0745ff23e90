"""From gold sentences to a criterion that holds on the next document, and an honest figure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from itertools import compress, product
from pathlib import Path

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints
from cijie.core.errors import CijieError
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.loading import load_model, model_folder
from cijie.core.models.model import Model
from cijie.core.models.own.criterion import OwnCriterion, Weights, check_name
from cijie.core.models.own.features import LOGIT_SCALE, MEASURES_A_ROW, PAIR_TEMPLATE, Features
from cijie.core.models.own.folder import FIRST_BASE, check_target, save_criterion
from cijie.core.models.own.model import AdaptedModel
from cijie.core.progress import Progress, unwatched
from cijie.core.scoring.counts import Counts, total
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.adaptation.examples import Examples
from cijie.trainer.adaptation.held_out import HeldOutScores
from cijie.trainer.adaptation.regression import Regression

FEWEST_SENTENCES = 10
MOST_CHARACTERS = 500_000
FOLDS = 5

_MARGIN = 0.05  # of the gold, on each side of a fold: its documents may reach so far
_TRUST_IN_ANCHOR = 0.25
# What the rows say holds in any document, so their weights are the freest.
_ROW_PENALTY, _COUNT_PENALTY = 0.2, 2.0
# The held-out stretches choose one of each. The first were best over many corpora.
_PATTERN_PENALTIES = (6.0, 1.0)
_ANCHOR_SHARES = (0.1, 0.0, 0.25, 0.5, 1.0)  # at 1, the criterion is its closest built-in row
_SETTINGS = list(product(_PATTERN_PENALTIES, _ANCHOR_SHARES))
_CLEARLY = 1.5  # standard errors


def adapt(
    gold: Sequence[Segmentation],
    name: str,
    folder: Path,
    progress: Progress = unwatched,
    model: str | Path = FIRST_BASE,
) -> HeldOutScores:
    """Learn a criterion on top of a model, and write its folder."""
    check_name(name)
    check_target(folder, name)
    check_gold(gold)
    base = load_model(model)
    if isinstance(base, AdaptedModel):
        raise CijieError(
            "{name} is itself an own criterion. Choose a trained model to build on.", name=base.name
        )
    check_name(name, base.criteria)
    criterion, report = learn(gold, name, base, progress)
    save_criterion(criterion, asdict(report), model_folder(model), folder)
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


def learn(
    gold: Sequence[Segmentation], name: str, base: Model, progress: Progress = unwatched
) -> tuple[OwnCriterion, HeldOutScores]:
    """Try each setting on held-out stretches, and learn from all the gold with the best."""

    def stage(number: int) -> Progress:
        return lambda done, whole: progress(number + done / whole, FOLDS + 2)

    gold, places = _repeats_together(gold)
    examples = Examples.read_by(base, gold, stage(0))
    if not examples.constraints.free.any():
        raise CijieError("This gold has no gap that a model decides. Is it Chinese text?")
    by_row = {row: examples.score(examples.cuts(gaps)) for row, gaps in examples.rows.items()}

    def closest_row(among: Bools) -> str:
        return max(by_row, key=lambda row: total(compress(by_row[row], among)).f1 or 0)

    folds, cuts = [], []
    for number, (inside, apart) in enumerate(_folds(places), start=1):
        folds.append(examples.part(inside))
        known = examples.part(apart)
        cuts.append(_try_settings(known, folds[-1], closest_row(apart), stage(number)))
    errors = [by_setting != fold.is_cut for fold, by_setting in zip(folds, cuts, strict=True)]
    held_out: list[Counts] = []
    for n, fold in enumerate(folds):
        # No fold is scored under a setting that it helped to choose.
        held_out += fold.score(cuts[n][_best_setting(errors[:n] + errors[n + 1 :])])

    penalty, share = _SETTINGS[_best_setting(errors)]
    anchor = closest_row(np.ones(len(gold), dtype=np.bool_))
    lexicon, fit = _prepare(examples, anchor)
    weights = _leaning(fit(penalty, stage(FOLDS + 1)), base.criteria.index(anchor), share)
    report = HeldOutScores.of(held_out, FOLDS, anchor, by_row[anchor])
    return OwnCriterion(name, base, anchor, lexicon, weights), report


def _try_settings(known: Examples, unseen: Examples, anchor: str, progress: Progress) -> Bools:
    """By setting and gap, how a criterion from the known sentences cuts the unseen ones."""
    if not (known.constraints.free.any() and len(unseen.units)):
        return np.tile(unseen.cuts(unseen.rows[anchor]), (len(_SETTINGS), 1))
    lexicon, fit = _prepare(known, anchor)
    fitted: dict[float, Weights] = {}
    for penalty in _PATTERN_PENALTIES:
        fitted[penalty] = fit(
            penalty,
            lambda done, whole: progress(len(fitted) + done / whole, len(_PATTERN_PENALTIES)),
        )
    features, row = unseen.features(lexicon), known.base.criteria.index(anchor)
    tried = (_leaning(fitted[penalty], row, share) for penalty, share in _SETTINGS)
    return np.stack([unseen.cuts(weights.chances(features)) for weights in tried])


def _best_setting(errors: Sequence[Bools]) -> int:
    """The first, unless another makes clearly fewer errors. They are by fold, setting and gap."""
    is_wrong = np.hstack(errors)
    totals, differing = is_wrong.sum(axis=1), (is_wrong != is_wrong[0]).sum(axis=1)
    is_clear = totals[0] - totals > _CLEARLY * np.sqrt(differing)
    return int(np.where(is_clear, totals, totals[0]).argmin())


def _prepare(
    examples: Examples, anchor: str
) -> tuple[Lexicon, Callable[[float, Progress], Weights]]:
    """The examples' counts, and a way to fit them under any penalty on patterns."""
    lexicon, features = examples.counted()
    free, rows = examples.constraints.free, examples.base.criteria
    features = Features(features.measures[free], features.patterns[free])
    regression = Regression(features, examples.is_cut[free], _importance(features))
    prior = np.zeros(features.measures.shape[1], dtype=np.float32)
    prior[rows.index(anchor)] = _TRUST_IN_ANCHOR / LOGIT_SCALE
    penalties = np.full_like(prior, _COUNT_PENALTY)
    penalties[: MEASURES_A_ROW * len(rows)] = _ROW_PENALTY
    return lexicon, partial(regression.fit, prior, penalties)


def _importance(features: Features) -> Floats:
    """A term that a document repeats a hundred times counts as ten examples."""
    pairs = features.patterns[:, PAIR_TEMPLATE]
    _, which, repeats = np.unique(pairs, return_inverse=True, return_counts=True)
    return np.asarray(repeats[which] ** -0.5, dtype=np.float32)


def _leaning(weights: Weights, row: int, share: float) -> Weights:
    """Weights whose score is this share of a row's own logit, and the rest of the given ones'."""
    measures = weights.measures * (1 - share)
    measures[row] += share / LOGIT_SCALE
    return Weights(measures, weights.hashes, weights.patterns * (1 - share))


def _repeats_together(gold: Sequence[Segmentation]) -> tuple[list[Segmentation], Ints]:
    """The gold with each repeated text beside its first, and the number of each one's text."""
    numbers: dict[str, int] = {}
    places = np.array([numbers.setdefault(sentence.text, len(numbers)) for sentence in gold])
    order = np.argsort(places, kind="stable")
    return [gold[n] for n in order], places[order]


def _folds(places: Ints) -> Iterator[tuple[Bools, Bools]]:
    """Each stretch of the gold, and the sentences that are far enough from it to learn from."""
    texts = places[-1] + 1
    margin = _MARGIN * texts
    for fold in range(FOLDS):
        inside = places * FOLDS // texts == fold
        first, last = places[inside][[0, -1]]
        yield inside, (places < first - margin) | (places > last + margin)
