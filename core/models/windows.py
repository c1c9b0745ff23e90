"""Long lines go through a network in overlapping windows, so nothing is truncated."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from cijie.core.arrays import Bytes, Floats, Ints, ranges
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

    def laid_out(self, values: Bytes, rows: Ints, width: int) -> Bytes:
        """Each window's row of `values` (by row, unit and feature), by feature and padded place."""
        by_feature = values.swapaxes(1, 2)
        laid = np.zeros((len(self), values.shape[2], width), dtype=np.uint8)
        edges = self.starts.tolist(), self.ends.tolist()
        for number, (row, start, end) in enumerate(zip(rows.tolist(), *edges, strict=True)):
            laid[number, :, : end - start] = by_feature[row, :, start:end]
        return laid

    def keep(self, found: Floats, gaps: Floats, rows: Ints) -> None:
        """Copy what each window decides from `found` (by window and place) to its row of `gaps`."""
        edges = np.stack([rows, self.starts, self.keep_starts, self.keep_ends], axis=1).tolist()
        for by_place, (row, start, first, end) in zip(found, edges, strict=True):
            gaps[row, first:end] = by_place[first - start : end - start]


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
