"""[UNC] as a vote of the rows whose corpora a text resembles.

Asked for [UNC] directly, a network averages the criteria even where its own classifier knows
which one fits.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cijie.core.arrays import Bools, Floats


@dataclass(frozen=True)
class Mixture:
    training_shares: Sequence[float]  # how much of the training each corpus had
    # The direct [UNC] row's part of the vote: a hedge for text that is like no corpus.
    direct: float = 0.4
    # A corpus has a vote above this fraction of the likeliest one's chance, since rows cost time.
    floor: float = 0.2
    # Unfamiliar text is taken for the largest corpora. So a vote is divided by its corpus's share
    # once more, to this power.
    lean: float = 0.0

    def __post_init__(self) -> None:
        fractions = 0 <= self.direct <= 1 and 0 <= self.floor < 1 and 0 <= self.lean <= 1
        if not (fractions and min(self.training_shares) > 0):
            raise ValueError("The mixture's numbers are out of range.")

    def resemblance(self, guesses: Floats) -> Floats:
        """The classifier's guesses, as if it had trained on equal text from each corpus."""
        return _to_shares(np.divide(guesses, self.training_shares, dtype=np.float32))

    def votes(self, resemblance: Floats) -> Floats:
        """The weight of each row, [UNC] last. Weights fade to 0, so rounding cannot flip one."""
        votes = np.full((len(resemblance), resemblance.shape[1] + 1), self.direct, dtype=np.float32)
        votes[:, :-1] = (1 - votes[:, -1:]) * _to_shares(self._lead(resemblance))
        return votes

    def voters(self, guesses: Floats) -> Bools:
        """Which corpora have a vote."""
        return self._lead(self.resemblance(guesses)) > 0

    def _lead(self, resemblance: Floats) -> Floats:
        claims = resemblance * self._favours
        floors: Floats = self.floor * claims.max(axis=1, keepdims=True)
        return (claims - floors).clip(min=0)

    @cached_property
    def _favours(self) -> Floats:
        return np.power(self.training_shares, -self.lean, dtype=np.float32)


def _to_shares(values: Floats) -> Floats:
    return np.asarray(values / values.sum(axis=1, keepdims=True))
