"""How far annotators agree: word F1, and kappa and alpha on the gaps between characters."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations
from statistics import fmean
from typing import TypeVar

import numpy as np

from cijie.core.arrays import Bools
from cijie.core.scoring.counts import Counts, word_spans
from cijie.core.text.segmentation import Segmentation, Span

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class PairAgreement:
    first: str
    second: str
    sentences: int
    gaps: int
    word_f1: float | None
    kappa: float | None


@dataclass(frozen=True)
class Agreement:
    """A measure is None where it is undefined: nothing is shared, or every gap has one value."""

    sentences: int  # that two or more have finished
    gaps: int
    word_f1: float | None  # the mean over pairs, as is kappa
    kappa: float | None
    alpha: float | None
    pairs: list[PairAgreement]


def agreement(work: Mapping[str, Mapping[Key, Segmentation]]) -> Agreement:
    """`work` holds each annotator's sentences, under keys that say which are the same."""
    gaps = {
        name: {key: gap_decisions(sentence) for key, sentence in sentences.items()}
        for name, sentences in work.items()
    }
    words = {
        name: {key: word_spans(sentence) for key, sentence in sentences.items()}
        for name, sentences in work.items()
    }
    pairs = []
    for first, second in combinations(work, 2):
        shared = [key for key in work[first] if key in work[second]]
        f1 = _word_f1([(words[first][key], words[second][key]) for key in shared])
        one, other = (_joined([gaps[name][key] for key in shared]) for name in (first, second))
        pairs.append(PairAgreement(first, second, len(shared), len(one), f1, _kappa(one, other)))

    keys = dict.fromkeys(key for sentences in work.values() for key in sentences)
    votes = [[own[key] for own in gaps.values() if key in own] for key in keys]
    votes = [sentence for sentence in votes if len(sentence) > 1]
    return Agreement(
        sentences=len(votes),
        gaps=sum(len(sentence[0]) for sentence in votes),
        word_f1=_mean([pair.word_f1 for pair in pairs]),
        kappa=_mean([pair.kappa for pair in pairs]),
        alpha=_alpha(votes),
        pairs=pairs,
    )


def gap_decisions(segmentation: Segmentation) -> Bools:
    """Cut or not, for each gap between two characters. Whitespace is no character."""
    ends = list(accumulate(len("".join(word.split())) for word in segmentation.words))
    decisions = np.zeros(ends[-1] if ends else 0, dtype=np.bool_)
    decisions[np.array(ends, dtype=np.int64) - 1] = True
    return decisions[:-1]


def _word_f1(sentences: Sequence[tuple[frozenset[Span], frozenset[Span]]]) -> float | None:
    sizes = ((len(one), len(other), len(one & other)) for one, other in sentences)
    return Counts(*map(sum, zip(*sizes, strict=True))).f1


def _joined(sentences: Sequence[Bools]) -> Bools:
    return np.concatenate([np.zeros(0, dtype=np.bool_), *sentences])


def _kappa(one: Bools, other: Bools) -> float | None:
    gaps, cuts, other_cuts = len(one), int(one.sum()), int(other.sum())
    by_chance = cuts * (gaps - other_cuts) + other_cuts * (gaps - cuts)
    observed = gaps * int((one != other).sum())
    return (by_chance - observed) / by_chance if by_chance else None


def _alpha(votes: Sequence[Sequence[Bools]]) -> float | None:
    """Nominal alpha. Each item holds one sentence's gaps from each annotator who finished it."""
    cuts = values = 0
    disagreement = 0.0
    for sentence in votes:
        annotators, cutting = len(sentence), np.sum(sentence, axis=0)
        disagreement += int((cutting * (annotators - cutting)).sum()) / (annotators - 1)
        cuts += int(cutting.sum())
        values += annotators * len(cutting)
    by_chance = cuts * (values - cuts)
    return 1 - (values - 1) * disagreement / by_chance if by_chance else None


def _mean(values: Sequence[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return fmean(defined) if defined else None
