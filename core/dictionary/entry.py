"""One line of a user's dictionary."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate

from core.text.folding import fold

SPLIT_MARK = "|"


class Kind(StrEnum):
    SUGGEST = "suggest"
    FORCE = "force"
    SPLIT = "split"


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    kind: Kind = Kind.SUGGEST
    criteria: frozenset[str] = frozenset()  # empty stands for all
    note: str = ""

    @property
    def parts(self) -> list[str]:
        return self.text.split(SPLIT_MARK) if self.kind is Kind.SPLIT else [self.text]

    @property
    def key(self) -> str:
        """The folded string that the entry matches."""
        return fold("".join(self.parts))

    @property
    def cuts(self) -> tuple[int, ...]:
        """Where a split entry cuts, counted from its start."""
        return tuple(accumulate(len(part) for part in self.parts[:-1]))

    def applies_to(self, criterion: str) -> bool:
        return not self.criteria or criterion in self.criteria
