"""Long lines go through a network in overlapping windows, so nothing is truncated."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from cijie.core.arrays import Floats, Ints, ranges
from cijie.core.text.units import Units


@dataclass(frozen=True)
class Windows:
    """For each window, the units that the network reads, and those whose gaps it decides."""

    starts: Ints
    ends: Ints
    keep_starts: Ints
    keep_ends: Ints

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Ints | slice) -> Self:
        return type(self)(
            self.starts[chosen], self.ends[chosen], self.keep_starts[chosen], self.keep_ends[chosen]
        )

    @property
    def lengths(self) -> Ints:
        return self.ends - self.starts

    @property
    def kept_lengths(self) -> Ints:
        return self.keep_ends - self.keep_starts

    def counted_from(self, first: int) -> Self:
        return type(self)(*(edges - first for edges in vars(self).values())) if first else self

    def in_stretches(self, units: int) -> Iterator[Self]:
        """Runs of consecutive windows that each cover about so many units."""
        first = 0
        while first < len(self):
            end = int(self.starts.searchsorted(self.starts[first] + units))
            yield self[first:end]
            first = end

    def padded(self, width: int) -> Ints:
        """The units of each window, with its last one repeated up to `width`."""
        units: Ints = np.minimum(self.starts[:, None] + np.arange(width), self.ends[:, None] - 1)
        return units

    def keep(self, found: Floats, gaps: Floats, rows: Ints) -> None:
        """Copy what these windows decide from `found` (by row, window and place) into `gaps`."""
        at = self.starts[:, None] + np.arange(found.shape[2])
        kept = (at >= self.keep_starts[:, None]) & (at < self.keep_ends[:, None])
        units = at[kept]
        for row, by_window in zip(rows.tolist(), found, strict=True):
            gaps[row][units] = by_window[kept]


def plan_windows(units: Units, size: int) -> Windows:
    starts, ends = units.lines
    lengths = ends - starts
    if lengths.max(initial=0) <= size:
        return Windows(starts, ends, starts, ends)
    margin = min(size // 8, 32)
    counts = np.where(lengths <= size, 1, -(-lengths // (size - 2 * margin)))
    numbers = ranges(np.zeros_like(counts), counts)
    starts, ends, lengths, counts = np.repeat([starts, ends, lengths, counts], counts, axis=1)
    firsts, lasts = (starts + lengths * n // counts for n in (numbers, numbers + 1))
    return Windows(
        np.maximum(starts, firsts - margin), np.minimum(ends, lasts + margin), firsts, lasts
    )
