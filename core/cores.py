"""How much of the machine Cijie may use."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Modest work runs this long at its start, so that a short job is not held up, and after each
# longest pause, so that a busy server still ends a long one.
_UNHINDERED_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 1.0

_gives_way_from = ContextVar[float | None]("gives_way_from", default=None)
_urgent: set[object] = set()
_urgent_ended = threading.Condition()


@contextmanager
def modestly() -> Iterator[None]:
    """Within it, this thread runs `lstm` on one core and in small batches, and gives way."""
    token = _gives_way_from.set(time.monotonic() + _UNHINDERED_SECONDS)
    try:
        yield
    finally:
        _gives_way_from.reset(token)


def is_modest() -> bool:
    return _gives_way_from.get() is not None


@contextmanager
def urgently() -> Iterator[None]:
    """A person waits for what happens within it, so modest work in any thread gives way."""
    _urgent.add(work := object())
    try:
        yield
    finally:
        with _urgent_ended:
            _urgent.remove(work)
            _urgent_ended.notify_all()


def give_way() -> None:
    """Where modest work pauses for urgent work. Two threads that share an interpreter slow both."""
    if _urgent and (since := _gives_way_from.get()) and since < time.monotonic():
        with _urgent_ended:
            if not _urgent_ended.wait_for(lambda: not _urgent, _LONGEST_PAUSE_SECONDS):
                _gives_way_from.set(time.monotonic() + _UNHINDERED_SECONDS)


def usable_cores() -> int:
    if limit := os.environ.get("CIJIE_THREADS", "").strip():
        return max(int(limit), 1) if limit.isdecimal() else 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
