"""A batch of texts, with all the evidence on them that no row's cuts affect."""

from collections.abc import Sequence

import numpy as np

from cijie.core.arrays import Floats, Ints
from cijie.core.evidence.familiarity import familiarity, in_unfamiliar_stretch
from cijie.core.evidence.readings import ConstructionMatches
from cijie.core.evidence.string_counts import StringCounts
from cijie.core.models.lexicon import Lexicon
from cijie.core.models.model import Model
from cijie.core.text.segmentation import Segmentation
from cijie.core.text.units import split_units

_TEXT_END = np.ones(2, dtype=np.float32)  # the gaps after a last character and its line feed


class Passage:
    """Offsets count into the texts joined by line feeds."""

    def __init__(self, model: Model, texts: Sequence[str]) -> None:
        self.units = units = split_units("\n".join(texts))
        self.offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])
        self.constructions = ConstructionMatches(units.text)
        self._counts: dict[Lexicon, StringCounts] = {}
        numbers = self.offsets.searchsorted(units.starts, side="right") - 1
        lines = units.ends_line.cumsum() - units.ends_line
        by_gap = familiarity(model, units, self.counts(model.lexicon))
        self.in_unfamiliar_text = in_unfamiliar_stretch(by_gap, numbers)
        self.in_unfamiliar_line = in_unfamiliar_stretch(by_gap, lines)

    def counts(self, lexicon: Lexicon) -> StringCounts:
        if lexicon not in self._counts:
            self._counts[lexicon] = StringCounts(lexicon, self.units)
        return self._counts[lexicon]

    def spans(self, rows: Sequence[Segmentation]) -> Ints:
        """The words of a row of each text."""
        bounds = [row.bounds for row in rows]
        shifts = np.repeat(self.offsets[:-1], list(map(len, bounds)))
        return np.asarray(np.concatenate(bounds) + shifts[:, None])

    def chances(self, rows: Sequence[Segmentation]) -> Floats:
        """The chance of a cut after each unit."""
        parts = [p for row in rows for p in (row.probabilities, _TEXT_END[: len(row.text) + 1])]
        return np.concatenate(parts)[self.units.ends - 1]
