"""Sharing a project's sentences out among its annotators."""

import heapq
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import NamedTuple


class OverlapPlan(NamedTuple):
    """So many percent of the sentences go to so many annotators each, and the rest to one."""

    annotators: int
    percent: int = 100

    def wanted_at(self, position: int) -> int:
        """The overlapping sentences are spread evenly over the queue."""
        return self.annotators if position * self.percent % 100 < self.percent else 1


def allot(
    queue: Sequence[int], begun: Mapping[int, Collection[int]], overlap: OverlapPlan
) -> dict[int, set[int]]:
    """Each annotator's lines. She keeps what she has begun, and the rest evens out the shares.

    Ties are drawn by lot, so that nobody always has the same partner.
    """
    shares, lots = {annotator: set(lines) for annotator, lines in begun.items()}, Random(0)
    for position, line in enumerate(queue):
        free = [(len(share), lots.random(), n) for n, share in shares.items() if line not in share]
        lacking = overlap.wanted_at(position) - (len(shares) - len(free))
        for *_, annotator in heapq.nsmallest(lacking, free):
            shares[annotator].add(line)
    return shares
