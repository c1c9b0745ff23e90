"""Counts how each corpus treats each string, in whole and with each fold held out."""

from collections.abc import Sequence

import numpy as np

from cijie.core.arrays import Bools, Bytes, Ints, Symbols
from cijie.core.models.lexicon import LONGEST_WORD, CorpusCounts, Lexicon, StringIndex, hash_strings
from cijie.trainer.data.text import TrainingText, stretches


def count_strings(text: TrainingText, rows: Sequence[str], folds: int) -> tuple[Lexicon, Bytes]:
    """The lexicon, and its strengths by `fold * len(rows) + row` without that fold's text.

    A model that trained on counts of its own sentences would learn that they are never wrong.
    """
    index = _index_strings(text)
    by_corpus = [_tally(text, index, corpus, folds) for corpus in range(len(rows) - 1)]

    def lexicon_without(fold: int | None) -> Lexicon:
        tables = [tally.sum(0) - (0 if fold is None else tally[fold]) for _, tally in by_corpus]
        counts = [
            CorpusCounts(entries, *t) for (entries, _), t in zip(by_corpus, tables, strict=True)
        ]
        pooled = np.zeros((3, len(index)), dtype=np.int64)
        for corpus, table in zip(counts, tables, strict=True):
            pooled[:, corpus.entries] += table
        counts.append(CorpusCounts(np.arange(len(index)), *pooled))
        return Lexicon(index, rows, dict(zip(rows, counts, strict=True)).__getitem__)

    held_out = range(folds) if folds > 1 else [None]
    strengths = [lexicon_without(fold).strengths(range(len(rows))) for fold in held_out]
    return lexicon_without(None), np.concatenate(strengths)


def _index_strings(text: TrainingText) -> StringIndex:
    starts, ends = stretches(text.ends_word)
    lengths = ends - starts
    strings = []
    for length in range(1, LONGEST_WORD + 1):
        found = _distinct(text.symbols, starts[lengths == length], length)
        if length == 2:
            pairs = _distinct(text.symbols, np.flatnonzero(~text.ends_line), length, minimum=2)
            found = np.concatenate([found, pairs])
        strings.append(np.unique(found, axis=0))
    return StringIndex(strings)


def _distinct(symbols: Symbols, starts: Ints, length: int, minimum: int = 1) -> Symbols:
    strings: Symbols = symbols[starts[:, None] + np.arange(length)]
    _, firsts, counts = np.unique(hash_strings(strings), return_index=True, return_counts=True)
    return strings.take(firsts[counts >= minimum], axis=0)


def _tally(text: TrainingText, index: StringIndex, corpus: int, folds: int) -> tuple[Ints, Ints]:
    """The entries that a corpus has, and their counts by fold and by (seen, whole, joined)."""
    part = slice(*text.corpus.searchsorted([corpus, corpus + 1]))
    ends_word, fold = text.ends_word[part], text.fold[part]
    begins_word = np.roll(ends_word, 1)
    cuts_before: Ints = np.cumsum(ends_word) - ends_word
    tallies = []
    for length, positions, entries in index.find(text.symbols[part], text.ends_line[part]):
        first, end = index.first_entries[length - 1 : length + 1]
        lasts = positions + length - 1
        joined: Bools = cuts_before[lasts] == cuts_before[positions]
        whole = joined & begins_word[positions] & ends_word[lasts]
        cells = fold[positions] * (end - first) + entries - first
        size = folds * (end - first)
        columns = [np.bincount(x, minlength=size) for x in (cells, cells[whole], cells[joined])]
        tallies.append(np.stack([x.reshape(folds, end - first) for x in columns], axis=1))
    tally = np.concatenate(tallies, axis=2)
    present = np.flatnonzero(tally[:, 0].any(axis=0))
    return present, tally[:, :, present]
