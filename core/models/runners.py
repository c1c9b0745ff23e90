"""What a model asks of its network, whichever library runs it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from cijie.core.arrays import Bools, Bytes, Floats, Ints
from cijie.core.models.mixture import Mixture
from cijie.core.models.windows import Windows


class NetworkInputs(NamedTuple):
    """Arrays by unit, except `rows` (those that may be needed) and `script` (by window)."""

    symbols: Ints
    bigrams: Ints
    shared: Bytes  # pooled counts and the user's words
    own: Bytes  # by row and unit: that row's counts
    rows: Ints
    script: Bytes


class Runner(Protocol):
    def __call__(
        self, inputs: NetworkInputs, windows: Windows, asked: Ints, mixture: Mixture | None
    ) -> tuple[Floats, Floats]:
        """Gap probabilities by row and unit, and the guess at each window's corpus.

        `asked` holds places in `inputs.rows`. Another row is filled only where it has a vote.
        """


def needed_rows(guesses: Floats, rows: int, asked: Ints, mixture: Mixture | None) -> Bools:
    """By window and row, whether it was asked for or has a vote."""
    needed = np.zeros((len(guesses), rows), dtype=np.bool_)
    if mixture:
        needed[:, :-1] = mixture.voters(guesses)
    needed[:, asked] = True
    return needed


class WholeRunner(ABC):
    """Runs a network that is in one piece, so the rows that vote need a second pass."""

    def __call__(
        self, inputs: NetworkInputs, windows: Windows, asked: Ints, mixture: Mixture | None
    ) -> tuple[Floats, Floats]:
        gaps = np.zeros(inputs.own.shape[:2], dtype=np.float32)

        def fill(rows: Ints, numbers: Ints) -> Floats:
            own = np.ascontiguousarray(inputs.own[rows])
            some = inputs._replace(own=own, rows=inputs.rows[rows], script=inputs.script[numbers])
            order, guesses = [], []
            for batch, found, guessed in self.read(some, windows[numbers]):
                pairs = windows[numbers[batch].repeat(len(rows))]
                pairs.keep(found.reshape(len(pairs), -1), gaps, np.tile(rows, len(batch)))
                order.append(batch)
                guesses.append(guessed)
            return np.concatenate(guesses).take(np.concatenate(order).argsort(), axis=0)

        guesses = fill(asked, np.arange(len(windows)))
        if mixture:
            lacking = needed_rows(guesses, len(gaps), asked, mixture)
            lacking[:, asked] = False
            for pattern in np.unique(lacking[lacking.any(axis=1)], axis=0):
                fill(np.flatnonzero(pattern), np.flatnonzero((lacking == pattern).all(axis=1)))
        return gaps, guesses

    @abstractmethod
    def read(
        self, inputs: NetworkInputs, windows: Windows
    ) -> Iterable[tuple[Ints, Floats, Floats]]:
        """Batches of: windows' numbers, their gaps by window, row and place, and their guesses."""
