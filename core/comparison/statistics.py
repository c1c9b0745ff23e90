"""What the choice of a criterion does to a text: its words, their counts, and who agrees."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import regex
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Bytes, Floats, Ints
from cijie.core.comparison.corpus import HELD_GRADES, THOUSAND, SegmentedCorpus
from cijie.core.comparison.parts import AnyCorpus, placed_parts
from cijie.core.comparison.strings import SpanKeys, containing, keys_of, slices
from cijie.core.comparison.tally import Tally, commonest
from cijie.core.criteria import UNC
from cijie.core.models.lexicon import Lexicon
from cijie.core.scoring.counts import Counts, share

_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
_OFFSET_BITS = 48


def agreement_matrix(corpus: AnyCorpus) -> NDArray[np.float64]:
    """Word F1 between each two rows, punctuation included, as `cijie score` counts it."""
    matrix = np.ones((len(corpus.criteria),) * 2)
    shared = sum(map(_shared_words, corpus.parts), np.zeros(matrix.shape, np.int64)).tolist()
    for a, b in combinations(range(len(matrix)), 2):
        f1 = Counts(shared[a][a], shared[b][b], shared[a][b]).f1
        matrix[a, b] = matrix[b, a] = np.nan if f1 is None else f1
    return matrix


def _shared_words(part: SegmentedCorpus) -> Ints:
    """For each row, how many of its words it shares with itself and with each later row."""
    words = np.diag(part.closes.sum(axis=1))
    for a, b in combinations(range(len(words)), 2):
        # Among the cuts of either row, a shared word is a shared cut that follows another.
        shared = (part.closes[a] & part.closes[b])[part.closes[a] | part.closes[b]]
        words[a, b] = shared[:1].sum() + (shared[1:] & shared[:-1]).sum()
    return words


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

    def __init__(self, corpus: AnyCorpus, lexicon: Lexicon) -> None:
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


def _count_words(corpus: AnyCorpus) -> tuple[list[str], Ints, Bytes, Floats]:
    """A cell is a word under one row. Words of one frequency go by their first row's first use."""
    rows, kinds = len(corpus.criteria), len(HELD_GRADES)
    numbers: dict[str, int] = {}
    by_grade, thousandths, first_uses = Tally(), Tally(), Tally(np.minimum)
    for offset, part in placed_parts(corpus):
        key_of = SpanKeys(part.text)
        for row in range(rows):
            starts, ends = part.words(row)
            _, firsts, local = np.unique(
                key_of(starts, ends), return_index=True, return_inverse=True
            )
            found = slices(part.text, starts[firsts], ends[firsts])
            own = np.array([numbers.setdefault(word, len(numbers)) for word in found], np.int64)
            first_uses.add(own, row << _OFFSET_BITS | offset + starts[firsts])
            cells, sums = own * rows + row, np.bincount(local, part.confidence[row, ends - 1])
            by_grade.count(cells[local] * kinds + part.grades[row, ends - 1])
            thousandths.add(cells[sums > 0], sums[sums > 0].astype(np.int64))

    shape, (graded_cells, times) = (len(numbers), rows), by_grade.total()
    counts, confidence = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
    np.add.at(counts.ravel(), graded_cells // kinds, times)
    grades = commonest(graded_cells, times, counts.size, kinds)[0].astype(np.uint8).reshape(shape)
    cells, sums = thousandths.total()
    confidence.flat[cells] = sums / counts.flat[cells] / THOUSAND
    words = list(numbers)
    order = np.lexsort([keys_of(words), first_uses.total()[1], -counts.sum(axis=1)])
    return (
        [words[number] for number in order.tolist()],
        counts[order].T,
        grades[order].T,
        confidence[order].T,
    )
