"""The one way to take a stream in pieces."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

import numpy as np

from cijie.core.arrays import Ints

T = TypeVar("T")


def batches(
    items: Iterable[T], size: int, weight: Callable[[T], int] | None = None
) -> Iterator[list[T]]:
    """Lists of `size` items or, with a weight, of the fewest that weigh as much together."""
    remaining = iter(items)
    while batch := list(_weighing(remaining, size, weight) if weight else islice(remaining, size)):
        yield batch


def batches_by_length(lengths: Ints, units: int) -> Iterator[Ints]:
    """Indices of sequences of like length, in groups of about `units` with their padding."""
    order = np.argsort(-lengths, kind="stable")
    first = 0
    while first < len(order):
        size = max(units // int(lengths[order[first]]), 1)
        yield order[first : first + size]
        first += size


def line_weight(line: str) -> int:
    return len(line) + 1  # so that a run of blank lines ends a batch too


def _weighing(items: Iterator[T], size: int, weight: Callable[[T], int]) -> Iterator[T]:
    for item in items:
        yield item
        if (size := size - weight(item)) <= 0:
            return
