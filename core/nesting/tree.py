"""Every word of every row, each inside the smallest word that holds it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from cijie.core.criteria import UNC
from cijie.core.text.segmentation import Segmentation


class Division(NamedTuple):
    """One way to divide a node, and the rows that divide it so."""

    rows: list[str]
    parts: list["Node"]


@dataclass(frozen=True)
class Node:
    text: str
    start: int
    end: int
    rows: list[str]  # that have it as one word; none, where it only holds readings that cross
    divisions: list[Division]  # several, where they cross


@dataclass(frozen=True)
class Nesting:
    rows: list[str]
    trees: list[Node]  # one for each stretch between two cuts that all the rows make

    @property
    def disputed(self) -> list[Node]:
        return [tree for tree in self.trees if tree.divisions]


def nesting_rows(rows: Mapping[str, Segmentation]) -> dict[str, Segmentation]:
    """[UNC] is no standard, and so has a say only when it is alone."""
    return {name: row for name, row in rows.items() if name != UNC} or dict(rows)


def nest(rows: Mapping[str, Segmentation]) -> Nesting:
    rows = nesting_rows(rows)
    builder = _Builder(rows)
    return Nesting(list(rows), builder.parts(0, len(builder.text), list(rows)))


class _Builder:
    def __init__(self, rows: Mapping[str, Segmentation]) -> None:
        self.text = next(iter(rows.values())).text
        self._starts = {name: row.bounds[:, 0] for name, row in rows.items()}

    def parts(self, start: int, end: int, rows: Sequence[str]) -> list[Node]:
        shared = set.intersection(*(set(self._word_starts(row, start, end)) for row in rows))
        return [self._node(a, b, rows) for a, b in pairwise([*sorted(shared), end])]

    def _node(self, start: int, end: int, rows: Sequence[str]) -> Node:
        text = self.text[start:end].rstrip()
        cuts = {row: self._word_starts(row, start, end)[1:] for row in rows}
        left = [row for row in rows if cuts[row]]
        divisions = []
        # Rows that nest always share a cut. Those that lack the commonest cross it, or another.
        while left:
            ((cut, _),) = Counter(cut for row in left for cut in cuts[row]).most_common(1)
            group = [row for row in left if cut in cuts[row]]
            left = [row for row in left if row not in group]
            divisions.append(Division(group, self.parts(start, end, group)))
        return Node(text, start, start + len(text), [r for r in rows if not cuts[r]], divisions)

    def _word_starts(self, row: str, start: int, end: int) -> list[int]:
        first, past = self._starts[row].searchsorted([start, end])
        starts: list[int] = self._starts[row][first:past].tolist()
        return starts
