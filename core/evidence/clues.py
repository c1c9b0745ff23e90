"""What speaks for and against each word of a row."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cijie.core.arrays import Bools, Ints, Reals
from cijie.core.criteria import UNC
from cijie.core.evidence.passage import Passage
from cijie.core.evidence.readings import Readings
from cijie.core.evidence.slips import find_slips
from cijie.core.evidence.string_counts import Tallies
from cijie.core.models.grader import MODEL_CLUE
from cijie.core.models.model import Model
from cijie.core.text.segmentation import Segmentation

ENOUGH = 3  # occurrences of a string, for its counts to say anything

# All corpora together are no standard, so they contradict [UNC] only if nearly of one mind.
_POOLED_ODDS = 9
_MOST_PARTS = 3  # of a longer word that a row may have cut
_LEAST_CHANCE = 1e-4


class LongerWords(NamedTuple):
    """For each word, a longer one of the corpus that the row has cut. With none, `whole` is 0."""

    spans: Ints
    whole: Ints
    seen: Ints


class Clues:
    """Arrays with an item for each word. Word `n` holds the units `firsts[n]` to `pasts[n]`."""

    def __init__(
        self,
        model: Model,
        passage: Passage,
        criterion: str,
        rows: Sequence[Segmentation],
        free: Bools,
        slips: Mapping[str, Sequence[int]],
    ) -> None:
        """`rows` holds the criterion's row of each text, `free` the gaps that the model decided."""
        self.passage, self.criterion, self.free = passage, criterion, free
        self.spans = passage.spans(rows)
        chances = passage.chances(rows).astype(np.float64)
        self.is_cut = chances > 0.5
        self.pasts = np.flatnonzero(self.is_cut) + 1
        self.firsts = np.append(0, self.pasts[:-1])
        self.is_ruled: Bools = ~self._over_gaps(np.logical_or, free)
        # An own criterion has learned from other text than the model's.
        is_models = criterion in model.lexicon.rows
        self.is_unfamiliar = passage.in_unfamiliar_line[self.firsts] & is_models
        self.chance: Reals = self._over_gaps(np.multiply, np.maximum(chances, 1 - chances))

        lexicon, self._row = model.lexicon_of(criterion)
        self._odds = _POOLED_ODDS if self._row == UNC else 1
        self._counts = passage.counts(lexicon)
        self.word = self._counts.of(self._row, self.firsts, self.pasts)
        self.longer = self._longer_words()
        self.readings = self._readings()
        self.slips = find_slips(slips, passage.units, self.is_cut, free, self.pasts)

    @property
    def is_attested(self) -> Bools:
        return _mostly_whole(self.word)

    @property
    def is_mostly_cut(self) -> Bools:
        return (self.word.cut >= ENOUGH) & (self.word.cut > self._odds * self.word.whole)

    @property
    def is_contradicted(self) -> Bools:
        return self.is_mostly_cut | (self.longer.whole > 0) | self.readings.is_contrary

    def measures(self) -> dict[str, Reals]:
        """What a `Grader` weighs, by the names under which it keeps its weights."""
        chance = self.chance.clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
        odds = np.log(chance / (1 - chance))
        measures = {
            MODEL_CLUE: odds,
            "always": np.ones(len(odds)),
            "times whole": np.log1p(self.word.whole),
            "times cut": np.log1p(self.word.cut),
            "never whole": self.word.whole == 0,
            "construction differs": 1 - self.readings.share,
            "construction contradicts": self.readings.is_contrary,
            "slips": self.slips.share,
            "slips, where sure": self.slips.share * odds,
        }
        return {name: np.asarray(values, dtype=np.float64) for name, values in measures.items()}

    def _over_gaps(self, combine: np.ufunc, by_gap: NDArray[Any]) -> Any:
        """Combine the gaps within and around each word. The last gap stands in before the first."""
        return combine(combine.reduceat(by_gap, self.firsts), by_gap[self.firsts - 1])

    def _longer_words(self) -> LongerWords:
        size = len(self.firsts)
        found = LongerWords(np.zeros((size, 2), np.int64), *np.zeros((2, size), np.int64))
        starts, is_free = np.arange(size), self.free[self.pasts - 1]
        for last in range(1, _MOST_PARTS):
            starts = starts[is_free[starts + last - 1]]
            tallies = self._counts.of(self._row, self.firsts[starts], self.pasts[starts + last])
            chosen = np.flatnonzero(_mostly_whole(tallies, self._odds))
            firsts = starts[chosen]
            spans = np.stack([self.spans[firsts, 0], self.spans[firsts + last, 1]], axis=1)
            for part in range(last + 1):
                found.spans[firsts + part] = spans
                found.whole[firsts + part] = tallies.whole[chosen]
                found.seen[firsts + part] = tallies.seen[chosen]
        return found

    def _readings(self) -> Readings:
        pairs = self._counts.of(self._row, self.pasts - 1, self.pasts + 1)
        return self.passage.constructions.read(
            self.criterion,
            self.spans,
            backs_word=(self.word.whole > self.word.cut) | self.is_ruled,
            backs_cut=(2 * pairs.cut > pairs.seen) | ~self.free[self.pasts - 1],
        )


def _mostly_whole(tallies: Tallies, odds: int = 1) -> Bools:
    return (tallies.whole >= ENOUGH) & (tallies.whole > odds * tallies.cut)
