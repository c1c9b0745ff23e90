"""The one way to take a stream in pieces."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(
    items: Iterable[T], size: int, weight: Callable[[T], int] | None = None
) -> Iterator[list[T]]:
    """Lists of `size` items or, with a weight, of the fewest that weigh as much together."""
    remaining = iter(items)
    while batch := list(_weighing(remaining, size, weight) if weight else islice(remaining, size)):
        yield batch


def line_weight(line: str) -> int:
    return len(line) + 1  # so that a run of blank lines ends a batch too


def _weighing(items: Iterator[T], size: int, weight: Callable[[T], int]) -> Iterator[T]:
    for item in items:
        yield item
        if (size := size - weight(item)) <= 0:
            return
