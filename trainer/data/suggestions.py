"""Makes up users' dictionaries for training: Sun's dictionary dropout and word coining.

A suggestion is either right, and the targets follow it, or a chance match that the model must
learn to pass over.
"""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cijie.core.arrays import Bools, Bytes, Ints, Symbols, ranges
from cijie.core.models.lexicon import LONGEST_WORD, WORD_FREQUENCY, Hits
from cijie.trainer.data.text import stretches
from cijie.trainer.recipes import Recipe

FREE = -1

# The chance that a short list has a string, by what the string is in this sentence.
_UNSEEN_WORD = 0.6
_KNOWN_WORD = 0.03
_ACROSS_WORDS = 0.35
_WITHIN_A_WORD = 0.05
_CARVED_PART = 0.15
_COINED_FROM = {2: 0.68, 3: 0.17, 4: 0.06, 5: 0.04, 6: 0.03, 8: 0.02}  # words
_COINED_WITH_PUNCTUATION = 0.15


class Suggestions(NamedTuple):
    words: Ints  # pairs of unit offsets
    imposed: Ints  # for each gap, the target that every row must now have, or FREE
    is_dense: Bools  # for each sequence


@dataclass(frozen=True)
class GoldBatch:
    """Sequences end to end. The arrays have one item for each unit."""

    symbols: Symbols
    ends_word: Bools
    sequence: Ints
    is_known: Bools  # by length and position: a word of this corpus, its own fold aside
    is_word_anywhere: Bools

    def known(self, starts: Ints, ends: Ints) -> Bools:
        return np.asarray(self.is_known[np.minimum(ends - starts, LONGEST_WORD + 1), starts])


def word_table(hits: Sequence[Hits], strengths: Bytes, rows: Ints) -> Bools:
    table = np.zeros((LONGEST_WORD + 2, len(rows)), dtype=np.bool_)
    for length, positions, entries in hits:
        table[length, positions] = strengths[rows[positions], entries, WORD_FREQUENCY] > 0
    return table


def suggest(batch: GoldBatch, recipe: Recipe, random: np.random.Generator) -> Suggestions:
    draw = random.random(batch.sequence[-1] + 1)
    is_dense = draw < recipe.dense_dictionary
    is_sparse = ~is_dense & (draw < recipe.dense_dictionary + recipe.sparse_dictionary)
    in_sparse = is_sparse[batch.sequence]
    listed = _listed_gold_words(batch, in_sparse, random)
    carved = _carved_parts(batch, in_sparse, listed, random)
    coining = (is_dense | is_sparse) & (random.random(len(draw)) < recipe.coining)
    coined = _coined_words(batch, coining, random)

    imposed = np.full(len(batch.symbols), FREE)
    for words in (listed, carved, coined):  # later ones overrule earlier ones
        starts, ends = words.T
        imposed[ranges(starts, ends - starts - 1)] = 0
        imposed[starts - 1] = imposed[ends - 1] = 1
    chance = _chance_matches(batch, in_sparse, random)
    lexicon = _whole_lexicon(batch, is_dense[batch.sequence], recipe.dictionary_dropout, random)
    return Suggestions(np.concatenate([listed, carved, coined, chance, lexicon]), imposed, is_dense)


def _some(starts: Ints, ends: Ints, chosen: Bools) -> Ints:
    return np.stack([starts[chosen], ends[chosen]], axis=1)


def _listed_gold_words(batch: GoldBatch, active: Bools, random: np.random.Generator) -> Ints:
    starts, ends = stretches(batch.ends_word)
    chance = np.where(batch.known(starts, ends), _KNOWN_WORD, _UNSEEN_WORD)
    return _some(starts, ends, active[starts] & (random.random(len(starts)) < chance))


def _carved_parts(
    batch: GoldBatch, active: Bools, listed: Ints, random: np.random.Generator
) -> Ints:
    """New words made of the head or tail of an unseen one, since a suggestion may also cut."""
    starts, ends = stretches(batch.ends_word)
    whole = active[starts] & (ends - starts > 1) & ~batch.known(starts, ends)
    starts, ends = _some(starts, ends, whole & ~np.isin(starts, listed[:, 0])).T
    lengths = random.integers(1, ends - starts)
    starts = np.where(random.random(len(starts)) < 0.5, starts, ends - lengths)
    ends = starts + lengths
    chance = _CARVED_PART / (1 - _UNSEEN_WORD)
    return _some(starts, ends, ~batch.known(starts, ends) & (random.random(len(starts)) < chance))


def _coined_words(batch: GoldBatch, coining: Bools, random: np.random.Generator) -> Ints:
    """At most one new word a sequence, glued from neighbouring gold words."""
    starts, ends = stretches(batch.ends_word)
    first_words = batch.sequence[starts].searchsorted(np.arange(len(coining) + 1))
    sizes = np.diff(first_words)
    parts = random.choice(list(_COINED_FROM), len(sizes), p=list(_COINED_FROM.values()))
    possible = coining & (parts <= sizes)
    firsts = first_words[:-1][possible] + random.integers((sizes - parts + 1)[possible])
    starts, ends = starts[firsts], ends[firsts + parts[possible] - 1]
    plain = np.array(
        [
            not any(unicodedata.category(chr(code))[0] == "P" for code in batch.symbols[start:end])
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True)
        ],
        dtype=np.bool_,
    )
    natural = plain | (random.random(len(starts)) < _COINED_WITH_PUNCTUATION)
    return _some(starts, ends, natural & ~batch.known(starts, ends))


def _chance_matches(batch: GoldBatch, active: Bools, random: np.random.Generator) -> Ints:
    """Real words that occur here as strings but not as words."""
    lengths, starts = np.nonzero(batch.is_word_anywhere & active)
    ends = starts + lengths
    word_of: Ints = np.cumsum(batch.ends_word) - batch.ends_word
    aligned = np.roll(batch.ends_word, 1)[starts] & batch.ends_word[ends - 1]
    known = batch.known(starts, ends)
    across: Bools = word_of[starts] != word_of[ends - 1]
    in_known_word = batch.known(*stretches(batch.ends_word))[word_of[starts]]
    chance = np.select(
        # Aligned and new to this corpus, a string is what coining teaches the model to accept.
        [across & (known | ~aligned), ~across & ~aligned & known & in_known_word],
        [_ACROSS_WORDS, np.where(lengths > 1, _WITHIN_A_WORD, _WITHIN_A_WORD / 10)],
    )
    return _some(starts, ends, random.random(len(starts)) < chance)


def _whole_lexicon(
    batch: GoldBatch, active: Bools, dropout: float, random: np.random.Generator
) -> Ints:
    """Every word of the corpus that occurs here, less those dropped."""
    table = batch.is_known.copy()
    starts, ends = stretches(batch.ends_word)
    fits = ends - starts <= LONGEST_WORD
    table[(ends - starts)[fits], starts[fits]] = True
    table[1] = False
    lengths, starts = np.nonzero(table & active)
    return _some(starts, starts + lengths, random.random(len(starts)) >= dropout)
