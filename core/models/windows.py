"""Long lines go through a network in overlapping windows, so nothing is truncated."""

from typing import NamedTuple

from cijie.core.text.units import Units


class Window(NamedTuple):
    """The units that the network reads, and the ones among them whose gaps it decides."""

    start: int
    end: int
    keep_start: int
    keep_end: int


def plan_windows(units: Units, size: int) -> list[Window]:
    margin = min(size // 8, 32)
    windows = []
    starts, ends = units.lines
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        length = end - start
        count = 1 if length <= size else -(-length // (size - 2 * margin))
        for number in range(count):
            first, last = (start + length * n // count for n in (number, number + 1))
            windows.append(Window(max(start, first - margin), min(end, last + margin), first, last))
    return windows
