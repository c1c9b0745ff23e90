"""How strongly everything else speaks against each cut of a gold.

A logistic regression predicts each gap from the model's row and from the rest of the gold. It is
fitted to the gold itself, so on text that the model reads badly, the gold's own habits count more.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Floats, Ints
from cijie.core.gold.gaps import GoldGaps, numbered
from cijie.core.models.lexicon import Lexicon

# The weights that a small gold stays near, in the order of `_clues`. Fitted to the dev sets.
_USUAL_WEIGHTS = np.array([
    -1.39, 0.52,
    0.22, 0.12, 0.2, 0.24,
    0.3, 0.95, 0.0, 0.36, 0.87, 0.5, -0.5, -1.08, 0.2,
    -0.07, -0.47,
])  # fmt: skip
_PULL = 20
_MOST_STEPS = 25
_CERTAINTY = 1e-4
_SMOOTHING = 0.3
_CONTEXTS = ((1, 1), (2, 1), (1, 2))  # characters before a gap and after it


def suspicion(gaps: GoldGaps, row: Floats, lexicon: Lexicon) -> Floats:
    """For each gap, the log odds that it should be the other way."""
    odds = np.full(len(gaps.text), -np.inf, dtype=np.float32)
    is_cut = gaps.is_cut[gaps.is_gap]
    clues = [clue[gaps.is_gap].astype(np.float32) for clue in _clues(gaps, row, lexicon)]
    table = np.stack(clues, axis=1)
    odds[gaps.is_gap] = table @ _fit(table, is_cut).astype(np.float32) * np.where(is_cut, -1, 1)
    return odds


def _clues(gaps: GoldGaps, row: Floats, lexicon: Lexicon) -> Iterator[NDArray[np.generic]]:
    """None depends on how the gap itself is cut: each count leaves out the place in question."""
    yield np.ones(len(row))
    yield np.log((row + _CERTAINTY) / (1 - row + _CERTAINTY))

    text, is_cut, pieces = gaps.folded, gaps.is_cut, list(gaps.pieces())
    yield _odds_elsewhere(gaps, numbered(pieces))
    for before, after in _CONTEXTS:
        contexts = (text[max(gap - before, 0) : gap + after] for gap in range(len(text)))
        yield _odds_elsewhere(gaps, numbered(contexts))

    lefts, rights = zip(*pieces, strict=True)
    words = Counter(right for right, cut in zip(rights, is_cut.tolist(), strict=True) if cut)
    joined = list(map("".join, pieces))
    for strings, is_here in ((lefts, is_cut), (rights, is_cut), (joined, ~is_cut)):
        in_gold = (np.array([words[string] for string in strings]) - is_here).clip(min=0)
        in_corpora = _times_a_word(strings, lexicon)
        # Scaled to the size of the other clues, so that a small gold cannot lean on it.
        yield from (in_gold > 0, in_corpora > 0, np.log1p(in_gold + in_corpora) / 10)
    yield from (np.array([len(piece) == 1 for piece in side]) for side in (lefts, rights))


def _odds_elsewhere(gaps: GoldGaps, kinds: Ints) -> Floats:
    """For each gap, the log odds of a cut at the other gaps of its kind."""
    cut, joined = (
        np.bincount(kinds, counted)[kinds] - counted + _SMOOTHING
        for counted in (gaps.is_cut, ~gaps.is_cut)
    )
    return np.asarray(np.log(cut / joined), dtype=np.float32)


def _times_a_word(strings: Sequence[str], lexicon: Lexicon) -> Ints:
    found = lexicon.evidence(list(set(strings)), lexicon.rows[-1])
    return np.array([found[string].whole if string in found else 0 for string in strings])


def _fit(clues: Floats, is_cut: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Newton's method. It starts from zero, since from a bad start it may overshoot."""
    weights = np.zeros(len(_USUAL_WEIGHTS))
    for _ in range(_MOST_STEPS):
        chances = 0.5 + np.tanh(clues @ weights.astype(np.float32) / 2) / 2
        slope = (chances - is_cut) @ clues + _PULL * (weights - _USUAL_WEIGHTS)
        curvature = (clues.T * chances * (1 - chances)) @ clues + _PULL * np.eye(len(weights))
        weights -= (step := np.linalg.solve(curvature, slope))
        if np.abs(step).max() < 1e-3:
            break
    return weights
