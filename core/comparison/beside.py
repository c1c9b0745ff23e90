"""One short text with added rows beside a model's: what the Compare page shows."""

from collections.abc import Container
from dataclasses import dataclass

from cijie.core.engine import Rows
from cijie.core.formats.records import Record
from cijie.core.nesting.extremes import extreme_cut
from cijie.core.outside.added import AddedRows
from cijie.core.outside.aligned import AlignedRow
from cijie.core.outside.changes import TextChange
from cijie.core.rows import cut_lines
from cijie.core.scoring.closest import Closest, closest_standard
from cijie.core.scoring.counts import count

_MOST_NOTED = 2


@dataclass(frozen=True)
class RowsBeside:
    rows: Rows  # the added ones alone
    closest: dict[str, Closest]
    changes: dict[str, list[TextChange]]

    @property
    def notes(self) -> dict[str, str]:
        """A few characters for each row's label in the grid."""
        notes = dict.fromkeys(self.rows, "")
        for name, (criteria, _) in self.closest.items():
            more = f" +{len(criteria) - 1}" if len(criteria) > _MOST_NOTED else ""
            notes[name] = f"≈ {criteria[0] if more else ', '.join(criteria)}{more}"
        return notes


def put_beside(shown: Rows, added: AddedRows, outside: Container[str] = ()) -> RowsBeside:
    """`outside` names those of the shown rows that are no standards."""
    text = next(iter(shown.values())).text
    standards = {name: row for name, row in shown.items() if name not in outside}
    sources = added.sources([Record(text, "text", 1)], shown)
    (rows,) = cut_lines([text], sources)
    closest = {}
    for name, row in rows.items():
        scores = {criterion: count(own, row).f1 or 0 for criterion, own in standards.items()}
        if found := closest_standard(scores):
            closest[name] = found
    changes = {s.name: list(s.changes) for s in sources if isinstance(s, AlignedRow) and s.changes}
    extremes = {name: extreme_cut(name, shown | rows) for name in added.extremes}
    return RowsBeside(rows | extremes, closest, changes)
