"""Which stretches of text go into which batch. The order depends on the seed alone."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Ints, code_points
from cijie.core.batching import batches_by_length
from cijie.trainer.data.text import TrainingText, stretches
from cijie.trainer.recipes import Recipe

_PAUSES = code_points("。!?;,")
_BATCHES_A_ROUND = 200


def corpus_shares(text: TrainingText, balance: float) -> NDArray[np.float64]:
    """How much of the training each corpus gets."""
    weights = np.unique_counts(text.corpus).counts ** balance
    return np.asarray(weights / weights.sum())


def plan_batches(text: TrainingText, recipe: Recipe) -> Iterator[Ints]:
    """Endless batches, each an array of (start, end) pairs of like length."""
    random = np.random.default_rng(recipe.seed)
    pieces = _pieces(text, recipe.window)
    by_corpus = np.split(pieces, np.flatnonzero(np.diff(text.corpus[pieces[:, 0]])) + 1)
    quotas = corpus_shares(text, recipe.balance) * _BATCHES_A_ROUND * recipe.batch_units
    streams = [
        _rounds(own, quota, recipe, random) for own, quota in zip(by_corpus, quotas, strict=True)
    ]
    while True:
        pool = random.permutation(np.concatenate([next(stream) for stream in streams]))
        batches = list(batches_by_length(pool[:, 1] - pool[:, 0], recipe.batch_units))
        for number in random.permutation(len(batches)):
            yield pool[batches[number]]


def _pieces(text: TrainingText, window: int) -> Ints:
    """The lines, with those longer than the window broken at a pause, or else between words."""
    is_last = text.ends_line.copy()
    starts, ends = stretches(is_last)
    too_long = ends - starts > window
    for start, end in zip(starts[too_long].tolist(), ends[too_long].tolist(), strict=True):
        while end - start > window:
            part = slice(start + window // 2, start + window)
            preference = text.ends_word[part] * (1 + np.isin(text.symbols[part], _PAUSES))
            start = part.stop - int(preference[::-1].argmax())
            is_last[start - 1] = True
    return np.stack(stretches(is_last), axis=1)


def _rounds(
    pieces: Ints, quota: float, recipe: Recipe, random: np.random.Generator
) -> Iterator[Ints]:
    """One corpus in shuffled epochs, handed out about `quota` units at a time."""
    waiting = pieces[:0]
    while True:
        while (waiting[:, 1] - waiting[:, 0]).sum() <= quota:
            waiting = np.concatenate([waiting, random.permutation(_joined(pieces, recipe, random))])
        taken = np.cumsum(waiting[:, 1] - waiting[:, 0]).searchsorted(quota) + 1
        yield waiting[:taken]
        waiting = waiting[taken:]


def _joined(pieces: Ints, recipe: Recipe, random: np.random.Generator) -> Ints:
    """Some runs of lines as one sequence, as in a paragraph."""
    # Runs are decided for groups of lines at once, or a long run would hardly ever occur.
    groups = (np.arange(len(pieces)) + random.integers(8)) // 8
    runs_on = (random.random(groups[-1] + 1) < recipe.joining)[groups] & (
        np.diff(groups, append=-1) == 0
    )
    spans: list[list[int]] = []
    joining = False
    for (start, end), runs in zip(pieces.tolist(), runs_on.tolist(), strict=True):
        if joining and end - spans[-1][0] <= recipe.window:
            spans[-1][1] = end
        else:
            spans.append([start, end])
        joining = runs
    return np.array(spans)
