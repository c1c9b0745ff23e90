"""Several readings of one text, laid out in columns that all of them share."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TypeVar

from cijie.core.text.segmentation import Segmentation, Span
from cijie.core.text.units import split_units

Key = TypeVar("Key", bound=Hashable)


class Grid:
    """A column is a character, or a run of letters or digits that no row cuts.

    Whitespace has no column. Gap `n` is the one that follows column `n`.
    """

    def __init__(self, rows: Iterable[Segmentation]) -> None:
        self.rows = tuple(rows)
        self.text = self.rows[0].text
        if any(row.text != self.text for row in self.rows):
            raise ValueError("The rows of a grid must share one text.")
        units = split_units(self.text)
        edges = {*units.starts.tolist(), *units.ends.tolist()}
        edges.update(edge for row in self.rows for edge in row.bounds.ravel().tolist())
        self.columns = [(a, b) for a, b in pairwise(sorted(edges)) if self.text[a:b].strip()]
        self._first = {start: n for n, (start, _) in enumerate(self.columns)}
        self._past = {end: n + 1 for n, (_, end) in enumerate(self.columns)}

    def words(self, row: Segmentation) -> list[Span]:
        """Each word as its first column and one past its last."""
        return [(self._first[start], self._past[end]) for start, end in row.spans]

    @property
    def votes(self) -> list[int]:
        """How many rows cut at each gap."""
        ends = Counter(end for row in self.rows for _, end in row.spans)
        return [ends[end] for _, end in self.columns[:-1]]

    @property
    def disputed_gaps(self) -> list[int]:
        return [gap for gap, count in enumerate(self.votes) if 0 < count < len(self.rows)]

    @property
    def wrap_points(self) -> list[int]:
        """The gaps at which a line may end: every row cuts, and no punctuation is stranded."""
        return [
            gap
            for gap, count in enumerate(self.votes)
            if count == len(self.rows)
            and self.text[self.columns[gap][0]] not in _OPENING
            and self.text[self.columns[gap + 1][0]] not in _CLOSING
        ]


_OPENING = "（《〈「『【“‘([{"
_CLOSING = "，。、；：！？）》〉」』】”’…％,.;:!?)]}%"


def identical_readings(rows: Mapping[Key, Segmentation]) -> list[list[Key]]:
    """The rows' names, grouped by how they cut, in order of first appearance."""
    groups: dict[Segmentation, list[Key]] = {}
    for name, row in rows.items():
        groups.setdefault(row, []).append(name)
    return list(groups.values())


def minority_words(row: Segmentation, voters: Sequence[Segmentation]) -> list[bool]:
    """For each word, whether at most half of the voting rows have it."""
    votes = Counter(span for voter in voters for span in voter.spans)
    return [2 * votes[span] <= len(voters) for span in row.spans]


def words_over(row: Segmentation, span: Span) -> list[str]:
    """The words of a row that overlap a stretch of its text."""
    first = row.bounds[:, 1].searchsorted(span[0], side="right")
    past = row.bounds[:, 0].searchsorted(span[1])
    return [row.text[start:end] for start, end in row.bounds[first:past].tolist()]
