"""What the grades say of the stretches between cuts on which all rows agree."""

from collections.abc import Sequence

import numpy as np

from cijie.core.arrays import Bools, Bytes, Ints
from cijie.core.comparison.corpus import HELD_GRADES, THOUSAND, SegmentedCorpus
from cijie.core.nesting.extremes import EXTREMES

_IS_SURE = np.array([grade is None or grade.is_sure for grade in HELD_GRADES])


class Doubts:
    """A row is as sure of a stretch as of its worst word there. One with no grades is sure."""

    def __init__(self, corpus: SegmentedCorpus, rows: Sequence[int], closes: Bools) -> None:
        self._corpus, self._rows = corpus, rows
        self._starts = np.append(0, np.flatnonzero(closes.min(axis=0)) + 1)
        self._grades = np.stack([np.maximum.reduceat(corpus.grades[r], self._starts) for r in rows])
        self._is_sure = _IS_SURE[self._grades]
        # The finest and the coarsest cut only repeat the other rows, the unsure ones too.
        self._is_sure[[corpus.criteria[row] in EXTREMES for row in rows]] = False

    def sure_cuts(self, closes: Bools) -> Bools:
        """The rows' cuts, where each unsure stretch is cut as in a row that is sure of it."""
        sizes = np.diff(self._starts, append=closes.shape[1])
        witness = closes[self._is_sure.argmax(axis=0).repeat(sizes), np.arange(closes.shape[1])]
        return np.where(self._is_sure.repeat(sizes, axis=1), closes, witness)

    def at(self, offsets: Ints) -> tuple[Bools, Bytes, Ints]:
        """By row and offset: whether it is sure of that stretch, its grade and its confidence."""
        numbers = self._starts.searchsorted(offsets, side="right") - 1
        least = []
        for row in self._rows:
            by_word = np.where(self._corpus.grades[row], self._corpus.confidence[row], THOUSAND)
            least.append(np.minimum.reduceat(by_word, self._starts)[numbers])
        return self._is_sure[:, numbers], self._grades[:, numbers], np.stack(least)
