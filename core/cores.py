"""How much of the machine Cijie may use."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_is_modest = ContextVar("is_modest", default=False)


@contextmanager
def modestly() -> Iterator[None]:
    """Within it, this thread runs `lstm` on one core and in small batches, since others wait."""
    token = _is_modest.set(True)
    try:
        yield
    finally:
        _is_modest.reset(token)


def is_modest() -> bool:
    return _is_modest.get()


def usable_cores() -> int:
    if limit := os.environ.get("CIJIE_THREADS", "").strip():
        return max(int(limit), 1) if limit.isdecimal() else 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
