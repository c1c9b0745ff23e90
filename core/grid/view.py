"""What a user chose to see of a text: the rows, the models, the reference and the folding."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cijie.core.engine import Rows
from cijie.core.grid.columns import identical_readings
from cijie.core.text.grades import Explanation
from cijie.core.text.segmentation import Segmentation


@dataclass(frozen=True)
class SteeredRows:
    """One model's rows, with the dictionaries and without."""

    rows: Rows
    plain: Rows
    reasons: Mapping[str, Sequence[Explanation]] = field(default_factory=dict)  # by row and word
    is_unfamiliar: bool = False  # whether the text is unlike the model's training text

    def with_rows(self, more: Rows) -> "SteeredRows":
        """Followed by rows that no dictionary steers."""
        return replace(self, rows=self.rows | more, plain=self.plain | more)

    def followed_by(self, other: "SteeredRows") -> "SteeredRows":
        """With another model's rows below."""
        rows, plain = self.rows | other.rows, self.plain | other.plain
        return replace(self, rows=rows, plain=plain, reasons={**self.reasons, **other.reasons})


class RowName(NamedTuple):
    criterion: str
    model: str


@dataclass(frozen=True)
class Comparison:
    by_model: Mapping[str, SteeredRows]
    reference: str = ""
    fold: bool = False
    added: Mapping[str, str] = field(default_factory=dict)  # no model's rows, each with a note

    @property
    def pairs_models(self) -> bool:
        return len(self.by_model) > 1

    @property
    def criteria(self) -> list[str]:
        return list(next(iter(self.by_model.values())).rows)

    @property
    def rows(self) -> dict[RowName, Segmentation]:
        return {
            RowName(criterion, model): cuts.rows[criterion]
            for criterion in self.criteria
            for model, cuts in self.by_model.items()
        }

    def under(self, criterion: str) -> dict[RowName, Segmentation]:
        return {source: row for source, row in self.rows.items() if source.criterion == criterion}

    def groups(self) -> list[list[RowName]]:
        """The sources that share each drawn row. Two models fold only within a criterion."""
        if not self.fold:
            return [[source] for source in self.rows]
        scopes = map(self.under, self.criteria) if self.pairs_models else [self.rows]
        return [group for scope in scopes for group in identical_readings(scope)]

    def yardsticks(self, criterion: str) -> list[Segmentation]:
        """The rows against which a criterion's words are marked."""
        if self.pairs_models:
            return list(self.under(criterion).values())
        return list((self.under(self.reference) or self.rows).values())
