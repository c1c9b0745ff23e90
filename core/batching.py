"""The one way to take a stream in pieces."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import numpy as np

from cijie.core.arrays import Ints

T = TypeVar("T")
Result = TypeVar("Result")

_ITEMS_AHEAD = 2


def batches(
    items: Iterable[T], size: int, weight: Callable[[T], int] | None = None
) -> Iterator[list[T]]:
    """Lists of `size` items or, with a weight, of the fewest that weigh as much together."""
    remaining = iter(items)
    while batch := list(_weighing(remaining, size, weight) if weight else islice(remaining, size)):
        yield batch


def batches_as_they_come(
    items: Iterable[T], size: int, weight: Callable[[T], int]
) -> Iterator[list[T]]:
    """As `batches`, but none waits to be filled: it holds what arrived while the last was in use.

    So a slow source has each item dealt with at once, and a fast one still gets full batches.
    """
    arrived: list[T] = []
    load = 0
    changed, ending = threading.Condition(), Future[None]()

    def read() -> None:
        nonlocal load
        try:
            for item in items:
                with changed:
                    while load >= size:
                        changed.wait()
                    arrived.append(item)
                    load += weight(item)
                    changed.notify()
            ending.set_result(None)
        except Exception as error:
            ending.set_exception(error)
        with changed:
            changed.notify()

    # A daemon, since nothing can interrupt its wait for the source.
    threading.Thread(target=read, name="cijie-reader", daemon=True).start()
    while True:
        with changed:
            changed.wait_for(lambda: arrived or ending.done())
            batch, load = arrived.copy(), 0
            arrived.clear()
            changed.notify()
        if not batch:
            return ending.result()
        yield batch


def batches_by_length(lengths: Ints, units: int) -> Iterator[Ints]:
    """Indices of sequences of like length, in groups of about `units` with their padding."""
    order = np.argsort(-lengths, kind="stable")
    first = 0
    while first < len(order):
        size = max(units // int(lengths[order[first]]), 1)
        yield order[first : first + size]
        first += size


def overlapped(work: Callable[[T], Result], items: Iterable[T]) -> Iterator[Result]:
    """`map`, with threads at work on the next items while the caller takes a result."""
    remaining = iter(items)
    if len(opening := list(islice(remaining, 2))) < 2:  # a single item is not worth a thread
        yield from map(work, opening)
        return
    pool = ThreadPoolExecutor(_ITEMS_AHEAD, thread_name_prefix="cijie-batch")
    pending: deque[Future[Result]] = deque()
    try:
        for item in chain(opening, remaining):
            pending.append(pool.submit(work, item))
            if len(pending) > _ITEMS_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def line_weight(line: str) -> int:
    return len(line) + 1  # so that a run of blank lines ends a batch too


def _weighing(items: Iterator[T], size: int, weight: Callable[[T], int]) -> Iterator[T]:
    for item in items:
        yield item
        if (size := size - weight(item)) <= 0:
            return
