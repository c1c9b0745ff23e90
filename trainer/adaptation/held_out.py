"""What a criterion is worth on stretches of its gold that it never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np

from cijie.core.scoring.bootstrap import FEWEST_SENTENCES, Estimate, differences, estimates
from cijie.core.scoring.counts import Counts, total

_STRETCHES = 20
_WORTHWHILE = 0.1  # of the best row's errors


class Worth(StrEnum):
    BETTER = "better"
    NO_BETTER = "no better"
    TOO_FEW = "too few to tell"


@dataclass(frozen=True)
class HeldOutScores:
    """Word F1 on the gold, with each sentence cut by a criterion that never saw it."""

    sentences: int
    folds: int
    f1: Estimate
    best_built_in: str
    built_in_f1: Estimate
    gain: Estimate

    @classmethod
    def of(cls, own: Sequence[Counts], folds: int, row: str, built_in: Sequence[Counts]) -> Self:
        """The intervals draw whole stretches again, since neighbours share their errors."""
        places = np.array_split(np.arange(len(own)), min(_STRETCHES, len(own)))
        ours, theirs = ([total(side[n] for n in at) for at in places] for side in (own, built_in))
        gain = differences(ours, theirs)["f1"]
        return cls(len(own), folds, estimates(ours)["f1"], row, estimates(theirs)["f1"], gain)

    @classmethod
    def stored_as(cls, stored: Mapping[str, Any]) -> Self:
        figures = {name: Estimate(*stored[name]) for name in ("f1", "built_in_f1", "gain")}
        return cls(**{**stored, **figures})

    @property
    def has_figures(self) -> bool:
        """Whether there are sentences enough for the intervals to mean anything."""
        return self.sentences >= FEWEST_SENTENCES

    @property
    def worth(self) -> Worth:
        """It is no better only if the interval rules out a gain worth having."""
        if not self.has_figures:
            return Worth.TOO_FEW
        if self.gain.low > 0:
            return Worth.BETTER
        is_open = self.gain.high > _WORTHWHILE * (1 - self.built_in_f1.value)
        return Worth.TOO_FEW if is_open else Worth.NO_BETTER

    @property
    def is_better(self) -> bool:
        return self.worth is Worth.BETTER
