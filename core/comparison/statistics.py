"""What the choice of a criterion does to a text: its words, their counts, and who agrees."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Bytes, Floats, Ints
from cijie.core.comparison.corpus import HELD_GRADES, THOUSAND, SegmentedCorpus
from cijie.core.comparison.strings import SpanKeys, containing, slices
from cijie.core.criteria import UNC
from cijie.core.models.lexicon import Lexicon
from cijie.core.scoring.counts import Counts, share

_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")


def agreement_matrix(corpus: SegmentedCorpus) -> NDArray[np.float64]:
    """Word F1 between each two rows, punctuation included, as `cijie score` counts it."""
    matrix = np.ones((len(corpus.criteria),) * 2)
    sizes = corpus.closes.sum(axis=1).tolist()
    for a, b in combinations(range(len(matrix)), 2):
        # Among the cuts of either row, a shared word is a shared cut that follows another.
        shared = (corpus.closes[a] & corpus.closes[b])[corpus.closes[a] | corpus.closes[b]]
        correct = int(shared[:1].sum() + (shared[1:] & shared[:-1]).sum())
        f1 = Counts(sizes[a], sizes[b], correct).f1
        matrix[a, b] = matrix[b, a] = np.nan if f1 is None else f1
    return matrix


def training_counts(lexicon: Lexicon, entries: Ints, row: str) -> Ints:
    """How often a row's training text has each entry of the lexicon as one word; 0 for -1."""
    counts = lexicon.counts(row)
    return _by_entry(lexicon, counts.entries, counts.whole)[entries]


def training_cuts(lexicon: Lexicon, entries: Ints, row: str) -> Ints:
    """Likewise, how often it has a cut inside."""
    counts = lexicon.counts(row)
    return _by_entry(lexicon, counts.entries, counts.seen - counts.joined)[entries]


def _by_entry(lexicon: Lexicon, entries: Ints, values: Ints) -> Ints:
    table = np.zeros(len(lexicon.index) + 1, dtype=np.int64)
    table[entries] = values
    return table


@dataclass(frozen=True)
class Statistics:
    """A measure is None where there is nothing to divide by, or no training text to ask."""

    tokens: int
    types: int
    mean_length: float | None  # in characters, over tokens
    hapax_share: float | None  # of types
    oov_rate: float | None  # of tokens, against the criterion's own training text
    oov_rate_all: float | None  # against all the training text


class WordCounts:
    """Every word that any row makes, most frequent first, and how often each row makes it."""

    def __init__(self, corpus: SegmentedCorpus, lexicon: Lexicon) -> None:
        self.criteria, self.graded, self.lexicon = corpus.criteria, corpus.graded, lexicon
        # By row and word, like `counts`: the commonest of `HELD_GRADES`, and the mean confidence.
        self.words, self.counts, self.grades, self.confidence = _count_words(corpus)
        self.lengths = np.array(list(map(len, self.words)), dtype=np.int64)
        self.is_punctuation = np.array([not _WORDLIKE.search(w) for w in self.words], np.bool_)
        self.entries = entries = lexicon.lookup(self.words)
        self._unknown = {
            row: training_counts(lexicon, entries, row) == 0
            for row in lexicon.rows
            if row == UNC or row in self.criteria
        }

    def statistics(self, criterion: str, *, punctuation: bool = False) -> Statistics:
        counts = self.counts[self.criteria.index(criterion)] * self._counted(punctuation)
        tokens, types = int(counts.sum()), int(np.count_nonzero(counts))
        oov = {row: share(int(counts @ flags), tokens) for row, flags in self._unknown.items()}
        return Statistics(
            tokens,
            types,
            share(int(counts @ self.lengths), tokens),
            share(int((counts == 1).sum()), types),
            oov.get(criterion),
            oov[UNC],
        )

    def ranked(
        self, criterion: str | None = None, *, punctuation: bool = False, search: str = ""
    ) -> Ints:
        """The numbers of a row's words, or of all rows', in falling order of frequency."""
        counts = self.counts[self.criteria.index(criterion)] if criterion else self.counts.sum(0)
        wanted = (counts > 0) & self._counted(punctuation) & containing(self.words, search)
        numbers = np.flatnonzero(wanted)
        return numbers[np.argsort(-counts[numbers], kind="stable")]

    def _counted(self, punctuation: bool) -> Bools:
        return ~self.is_punctuation | punctuation


def _count_words(corpus: SegmentedCorpus) -> tuple[list[str], Ints, Bytes, Floats]:
    key_of = SpanKeys(corpus.text)
    by_row = [_words_of_row(corpus, row, key_of) for row in range(len(corpus.criteria))]
    keys, starts, ends, rows, *measures = map(np.concatenate, zip(*by_row, strict=True))
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    counts, grades, confidence = (np.zeros((len(by_row), len(firsts)), m.dtype) for m in measures)
    counts[rows, numbers], grades[rows, numbers], confidence[rows, numbers] = measures
    order = np.lexsort([starts[firsts], -counts.sum(axis=0)])
    words = slices(corpus.text, starts[firsts[order]], ends[firsts[order]])
    return words, counts[:, order], grades[:, order], confidence[:, order]


def _words_of_row(corpus: SegmentedCorpus, row: int, key_of: SpanKeys) -> list[NDArray[Any]]:
    """For each distinct word: its key, first span and row, then its count, grade and confidence."""
    starts, ends = corpus.words(row)
    keys, firsts, numbers = np.unique(key_of(starts, ends), return_index=True, return_inverse=True)
    kinds = len(HELD_GRADES)
    cells = numbers * kinds + corpus.grades[row, ends - 1]
    by_grade = np.bincount(cells, minlength=len(keys) * kinds).reshape(-1, kinds)
    times = by_grade.sum(axis=1)
    grades = kinds - 1 - by_grade[:, ::-1].argmax(axis=1)  # the worse one in a tie
    confidence = np.bincount(numbers, corpus.confidence[row, ends - 1]) / times / THOUSAND
    places = [keys, starts[firsts], ends[firsts], np.full(len(keys), row)]
    return [*places, times, grades.astype(np.uint8), confidence.astype(np.float32)]
