"""95% intervals for scores, from drawing sentences again with replacement."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.core.scoring.counts import Counts, total

RESAMPLES = 1000
LEVEL = 0.95
FEWEST_SENTENCES = 20  # below this, the draws are too alike and the intervals too narrow
MEASURES = ("f1", "oov_recall", "error_rate")

_CHUNK = 200_000  # sentences drawn at a time
_Table = NDArray[np.float64]


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def estimates(sentences: Sequence[Counts], seed: int = 0) -> dict[str, Estimate]:
    """Each of `MEASURES` that the sentences define, with its percentile interval."""
    (draws,) = _resample([sentences], seed)
    pooled = total(sentences)
    values = {measure: getattr(pooled, measure) for measure in MEASURES}
    return {m: _estimate(value, draws[m]) for m, value in values.items() if value is not None}


def differences(
    first: Sequence[Counts], second: Sequence[Counts], seed: int = 0
) -> dict[str, Estimate]:
    """First minus second, on the same draws of the same sentences."""
    if len(first) != len(second):
        raise ValueError("A paired interval needs the same sentences on both sides.")
    left, right = _resample([first, second], seed)
    one, other = total(first), total(second)
    pairs = {measure: (getattr(one, measure), getattr(other, measure)) for measure in MEASURES}
    return {
        measure: _estimate(a - b, left[measure] - right[measure])
        for measure, (a, b) in pairs.items()
        if a is not None and b is not None
    }


def mean_of(independent: Sequence[Estimate]) -> Estimate:
    """The mean over separate test sets. Their errors are independent, so they add in squares."""
    values, lows, highs = np.array(independent).T
    mean = float(values.mean())
    below, above = (float(np.linalg.norm(end - values)) / len(values) for end in (lows, highs))
    return Estimate(mean, mean - below, mean + above)


def _resample(systems: Sequence[Sequence[Counts]], seed: int) -> list[dict[str, _Table]]:
    size = len(systems[0])
    rows = [counts.fields for sentences in systems for counts in sentences]
    table = np.array(rows, dtype=np.float64).reshape(len(systems), size, 5)
    random = np.random.default_rng(seed)
    chunks = np.array_split(np.arange(RESAMPLES), min(size * RESAMPLES // _CHUNK + 1, RESAMPLES))
    sums = np.concatenate([_weights(random, len(chunk), size) @ table for chunk in chunks], axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        return [
            {
                "f1": 2 * correct / (gold + predicted),
                "oov_recall": oov_correct / oov,
                "error_rate": 1 - correct / gold,
            }
            for gold, predicted, correct, oov, oov_correct in sums.transpose(0, 2, 1)
        ]


def _weights(random: np.random.Generator, draws: int, size: int) -> _Table:
    """How often each sentence is taken in each draw."""
    taken = random.integers(size or 1, size=(draws, size)) + np.arange(draws)[:, None] * size
    return np.bincount(taken.ravel(), minlength=draws * size).reshape(draws, size).astype(float)


def _estimate(value: float, draws: _Table) -> Estimate:
    # A draw with no OOV word says nothing about OOV recall.
    low, high = np.nanquantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return Estimate(value, low, high)
