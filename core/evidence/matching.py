"""Finds a pattern in a text without any segmentation, then reads how a row cuts each match."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from cijie.core.arrays import Bools, Ints, Symbols
from cijie.core.evidence.steps import AnyCharacter, Step, is_among

NO_READING = -1
_SHORT_TEXT = 2000  # here the number of numpy calls decides the time, not their size


@dataclass(frozen=True)
class PatternVariant:
    """One way through a pattern's alternatives. `edges` counts the steps before each edge."""

    steps: Sequence[Step]
    edges: Sequence[int]

    @cached_property
    def anchor(self) -> int | None:
        """The step that is likely to match in the fewest places, unless all match everywhere."""
        sizes = {
            number: len(step.initials)
            for number, step in enumerate(self.steps)
            if not isinstance(step, AnyCharacter)
        }
        return min(sizes, key=sizes.__getitem__, default=None)

    @cached_property
    def lettered(self) -> list[tuple[int, int, bool]]:
        """Each pair of steps with a letter, and whether it is the same one."""
        letters = [
            (number, step.letter)
            for number, step in enumerate(self.steps)
            if isinstance(step, AnyCharacter) and step.letter
        ]
        return [(one, other, a == b) for (one, a), (other, b) in combinations(letters, 2)]

    @property
    def is_selective(self) -> bool:
        return self.anchor is not None or any(is_same for *_, is_same in self.lettered)

    def find(self, text: Symbols) -> Ints:
        """Matches grow both ways from those of the rarest step."""
        none = np.zeros((0, len(self.edges)), dtype=np.int64)
        needed = (step.initials for step in self.steps if not isinstance(step, AnyCharacter))
        if len(text) < _SHORT_TEXT and not all(one.occurs_in(text) for one in needed):
            return none
        first, bounds = self._seeds(text)
        for number in (
            *range(first + bounds.shape[1] - 1, len(self.steps)),
            *reversed(range(first)),
        ):
            if not len(bounds):
                return none
            backward = number < first
            rows, reached = self.steps[number].step(text, bounds[:, backward - 1], backward)
            bounds = np.column_stack(
                [reached, bounds[rows]] if backward else [bounds[rows], reached]
            )
        for one, other, is_same in self.lettered:
            bounds = bounds[(text[bounds[:, one]] == text[bounds[:, other]]) == is_same]
        return bounds[:, self.edges]

    def _seeds(self, text: Symbols) -> tuple[int, Ints]:
        """A step, and the places where it may begin, with their ends where those are known."""
        anchor = self.anchor or 0
        if not isinstance(step := self.steps[anchor], AnyCharacter):
            return anchor, np.stack(step.everywhere(text), axis=1)
        one, other = next((one, other) for one, other, is_same in self.lettered if is_same)
        return one, np.flatnonzero(text[: one - other] == text[other - one :])[:, None]


@dataclass(frozen=True)
class PatternMatches:
    """A row of `edges` for each: its start, the joints between its parts, and its end.

    They may overlap. An open edge need not be the edge of a word.
    """

    edges: Ints
    open_start: bool = False
    open_end: bool = False

    def __len__(self) -> int:
        return len(self.edges)

    @property
    def spans(self) -> Ints:
        return self.edges[:, [0, -1]]

    def select(self, rows: Bools | Ints) -> "PatternMatches":
        return PatternMatches(self.edges[rows], self.open_start, self.open_end)

    def at_word_edges(self, cuts: Ints) -> Bools:
        starts, ends = is_among(cuts, self.spans).T
        return np.asarray((starts | self.open_start) & (ends | self.open_end))

    def cuts_inside(self, cuts: Ints) -> Ints:
        return cuts.searchsorted(self.edges[:, -1]) - cuts.searchsorted(self.edges[:, 0], "right")

    def readings(self, cuts: Ints) -> Ints:
        """For each match, a bit for each joint that is cut; with no joint, 1 for any cut inside.

        `cuts` holds where words start or end, in order. Where a match begins or ends within a word,
        or a part of it is cut, the row does not see the pattern there and has `NO_READING`.
        """
        joints = is_among(cuts, self.edges[:, 1:-1])
        inside, is_seen = self.cuts_inside(cuts), self.at_word_edges(cuts)
        if not joints.shape[1]:
            return np.where(is_seen, inside > 0, NO_READING)
        codes = joints @ (1 << np.arange(joints.shape[1]))
        return np.where(is_seen & (inside == joints.sum(axis=1)), codes, NO_READING)

    def word_spans(self, cuts: Ints) -> Ints:
        """The spans, widened to whole words."""
        starts, ends = self.spans.T
        slots = np.stack([cuts.searchsorted(starts, "right") - 1, cuts.searchsorted(ends)], axis=1)
        return cuts.take(slots)


def span_keys(edges: Ints) -> Ints:
    """A number for each match's start and end, which sorts by them."""
    return (edges[:, 0] << 24) + edges[:, -1] - edges[:, 0]
