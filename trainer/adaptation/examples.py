"""Gold as a criterion learns from it: gap by gap, beside what the base model's rows say."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Self

import numpy as np

from cijie.core.arrays import Bools, Floats, Ints
from cijie.core.batching import batches
from cijie.core.criteria import UNC
from cijie.core.models.features import corpus_features
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.model import Model
from cijie.core.models.own.criterion import OWN_ROW, features_over
from cijie.core.models.own.features import Features, counts_of
from cijie.core.progress import Progress
from cijie.core.scoring.counts import Counts, count_each
from cijie.core.text.constraints import Constraints
from cijie.core.text.cuts import with_cuts
from cijie.core.text.segmentation import Segmentation
from cijie.trainer.data.counting import count_strings
from cijie.trainer.data.text import TrainingText, gold_gaps

_COUNTING_FOLDS = 10
_BATCH_CHARACTERS = 3_000


class Examples:
    def __init__(
        self, sentences: Sequence[Segmentation], base: Model, rows: Mapping[str, Floats]
    ) -> None:
        self.sentences, self.base, self.rows = sentences, base, rows
        self.units, self.is_cut = gold_gaps(sentences)
        self.constraints = Constraints.of(self.units)
        self._offsets = np.cumsum([0, *(len(sentence.text) + 1 for sentence in sentences)])
        self._firsts: Ints = self.units.starts.searchsorted(self._offsets)

    @classmethod
    def read_by(cls, base: Model, sentences: Sequence[Segmentation], progress: Progress) -> Self:
        """The base reads the gold this once."""
        parts, done = [], 0
        for batch in batches(sentences, _BATCH_CHARACTERS, lambda sentence: len(sentence.text)):
            units, _ = gold_gaps(batch)
            no_words, cuts = np.zeros((0, 2), np.int64), Constraints.of(units).cuts
            parts.append(base.predict(units, no_words, cuts, base.criteria).gaps)
            progress(done := done + len(batch), len(sentences))
        rows = {name: np.concatenate([part[name] for part in parts]) for name in base.criteria}
        return cls(sentences, base, rows)

    def part(self, is_chosen: Bools) -> Self:
        """Some of the sentences."""
        by_unit = np.repeat(is_chosen, np.diff(self._firsts))
        rows = {name: row[by_unit] for name, row in self.rows.items()}
        return type(self)(list(compress(self.sentences, is_chosen)), self.base, rows)

    def counted(self) -> tuple[Lexicon, Features]:
        """Their counts, and features in which each stretch sees only those of the others."""
        text = TrainingText.of([self.sentences], _COUNTING_FOLDS)
        lexicon, held_out = count_strings(text, (OWN_ROW, UNC), _COUNTING_FOLDS)
        hits = lexicon.index.find(self.units.symbols, self.units.ends_line)
        counts = corpus_features(hits, held_out, text.fold * len(lexicon.rows))
        return lexicon, features_over(
            self.base, self.units, self.constraints.cuts, self.rows, counts
        )

    def features(self, lexicon: Lexicon) -> Features:
        """As a criterion sees them that has counted other text."""
        counts = counts_of(lexicon, self.units, 0)
        return features_over(self.base, self.units, self.constraints.cuts, self.rows, counts)

    def cuts(self, chances: Floats) -> Bools:
        return self.constraints.apply(chances) > 0.5

    def score(self, is_cut: Bools) -> list[Counts]:
        """Of each sentence, if it were cut so."""
        ends = self.units.ends[is_cut]
        parts = np.split(ends, ends.searchsorted(self._offsets[1:-1]))
        cut = (
            with_cuts(sentence.text, (part - offset).tolist())
            for sentence, part, offset in zip(self.sentences, parts, self._offsets, strict=False)
        )
        return count_each(self.sentences, cut)
