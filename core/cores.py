"""How much of the machine Cijie may use."""

import os


def usable_cores() -> int:
    if limit := os.environ.get("CIJIE_THREADS", "").strip():
        return max(int(limit), 1) if limit.isdecimal() else 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
