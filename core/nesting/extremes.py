"""The finest and the coarsest cut of several rows, as rows themselves."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from cijie.core.engine import Rows
from cijie.core.nesting.tree import nesting_rows
from cijie.core.rows import RowSource, cut_lines
from cijie.core.text.segmentation import Segmentation

FINEST, COARSEST = EXTREMES = ("[finest]", "[coarsest]")


def extreme_cut(name: str, rows: Mapping[str, Segmentation]) -> Segmentation:
    """The finest cuts wherever any row does, and the coarsest only where all do."""
    voters = list(nesting_rows(rows).values())
    sides = []
    for side in np.concatenate([row.bounds for row in voters]).T:
        edges, votes = np.unique(side, return_counts=True)
        sides.append(edges if name == FINEST else edges[votes == len(voters)])
    bounds = np.stack(sides, axis=1)
    bounds.flags.writeable = False
    return Segmentation.from_arrays(voters[0].text, bounds)


@dataclass(frozen=True)
class WithExtremes:
    """The rows of some sources, and after them their finest cut, their coarsest or both."""

    sources: Sequence[RowSource]
    names: Sequence[str]

    def cut(self, lines: Iterable[str]) -> Iterator[Rows]:
        for rows in cut_lines(lines, self.sources):
            yield rows | {name: extreme_cut(name, rows) for name in self.names}
