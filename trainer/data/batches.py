"""Turns a planned batch into tensors, as a pure function of the seed and the batch's number."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.utils.data import Dataset

from cijie.core.arrays import Bools, Bytes, Ints, ranges
from cijie.core.models.features import corpus_features, script_features, user_features
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.vocabulary import Vocabulary, bigram_ids
from cijie.trainer.data.suggestions import FREE, GoldBatch, suggest, word_table
from cijie.trainer.data.text import TrainingText
from cijie.trainer.recipes import Recipe

_UNC_WEIGHT = 0.4
_SPACED_GAPS = 0.1


class Batch(NamedTuple):
    inputs: tuple[Tensor, ...]  # the arguments of `Network.forward`
    gaps: Tensor  # targets by sequence, row and unit
    weights: Tensor  # of the same shape; 0 at padding
    corpus: Tensor


@dataclass
class BatchMaker(Dataset[Batch]):
    text: TrainingText
    lexicon: Lexicon
    held_out: Bytes
    vocabulary: Vocabulary
    recipe: Recipe
    # By corpus row and unit: the teacher's P(boundary), or NaN where it was not asked.
    model_labelled: NDArray[np.float16] | None = None
    own_row_only: bool = False

    def __post_init__(self) -> None:
        self._bigram_table = self.vocabulary.bigram_table(self.lexicon)
        self._unc = len(self.lexicon.rows) - 1

    def __getitem__(self, plan: tuple[int, Ints]) -> Batch:
        number, spans = plan
        text, recipe = self.text, self.recipe
        random = np.random.default_rng([recipe.seed, number])
        starts, lengths = spans[:, 0], spans[:, 1] - spans[:, 0]
        at = ranges(starts, lengths)
        sequence = np.repeat(np.arange(len(spans)), lengths)
        is_last = np.diff(sequence, append=-1) != 0
        symbols, ends_word = text.symbols[at], text.ends_word[at] | is_last
        hits = self.lexicon.index.find(symbols, is_last)
        fold_row = text.fold[at] * len(self.lexicon.rows)

        known, anywhere = (
            word_table(hits, self.held_out, fold_row + row) for row in (text.corpus[at], self._unc)
        )
        gold = GoldBatch(symbols, ends_word, sequence, known, anywhere)
        words, imposed, is_dense = suggest(gold, recipe, random)
        spaced = (random.random(len(spans)) < recipe.spacing)[sequence] & (imposed != 0)
        spaced &= ends_word & (random.random(len(at)) < _SPACED_GAPS)
        cuts = spaced | is_last | text.certain_cut[at]
        imposed[cuts] = 1

        rows, row_weights = self._choose_rows(text.corpus[starts], is_dense, random)
        unit_rows = rows[sequence].T
        gaps = np.tile(ends_word.astype(np.float32), (len(unit_rows), 1))
        if self.model_labelled is not None:
            gaps[2:] = self.model_labelled[unit_rows[2:], at]
        weights = row_weights[sequence].T * ~np.isnan(gaps)
        gaps = np.where(imposed == FREE, np.nan_to_num(gaps), imposed).astype(np.float32)

        has_counts = (random.random(len(spans)) >= recipe.counts_dropout)[sequence, None]
        pooled, *own = (
            corpus_features(hits, self.held_out, fold_row + row) * has_counts
            for row in (self._unc, *unit_rows)
        )
        shown = random.random(len(at)) >= recipe.masking
        pair_shown = np.stack([np.roll(shown, 1), np.roll(shown, -1)], axis=1) & shown[:, None]
        offsets = np.cumsum(lengths) - lengths
        real = np.arange(lengths.max()) < lengths[:, None]
        padded = (offsets[:, None] + np.arange(lengths.max())) * real
        by_row = padded[:, None] + len(at) * np.arange(len(own))[:, None]
        inputs = (
            np.where(shown, self.vocabulary.encode(symbols), self.vocabulary.unknown)[padded],
            (bigram_ids(hits, self._bigram_table, len(at)) * pair_shown)[padded],
            np.hstack([pooled, user_features(words, cuts)]).take(padded, axis=0),
            np.concatenate(own).take(by_row, axis=0),
            rows,
            script_features(text.script[at], offsets, offsets + lengths),
            lengths,
        )
        return Batch(
            tuple(map(torch.from_numpy, inputs)),
            torch.from_numpy(gaps.take(by_row)),
            torch.from_numpy((weights.take(by_row) * real[:, None]).astype(np.float32)),
            torch.from_numpy(text.corpus[starts]),
        )

    def _choose_rows(
        self, corpus: Ints, is_dense: Bools, random: np.random.Generator
    ) -> tuple[Ints, NDArray[np.float64]]:
        """The rows that each sequence trains, and their weights in the loss."""
        recipe, unc = self.recipe, self._unc
        if self.own_row_only:
            return corpus[:, None], np.ones((len(corpus), 1))
        if recipe.kind == "bert":
            denoised = random.random(len(corpus)) < recipe.denoising
            return np.where(denoised, unc, corpus)[:, None], np.ones((len(corpus), 1))
        is_taught = recipe.imitating or self.model_labelled is not None
        taught = min(recipe.teacher_rows, unc - 1) if is_taught else 0
        distances = 1 + random.random((len(corpus), unc - 1)).argsort(axis=1)[:, :taught]
        others = (corpus[:, None] + distances) % unc
        rows = np.column_stack([corpus, np.full(len(corpus), unc), others])
        weights = np.tile([1, _UNC_WEIGHT, *[recipe.teacher_weight] * taught], (len(corpus), 1))
        weights[is_dense, 2:] = 0  # this corpus's lexicon says nothing of the other rows
        return rows, weights
