"""Turns segmentations into what the grid component draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cijie.core.criteria import UNC, label
from cijie.core.engine import Rows
from cijie.core.grid import columns as layout
from cijie.core.models.lexicon import Lexicon
from cijie.core.steering.outcomes import changed_words
from cijie.core.text.segmentation import Segmentation
from cijie.webapp.components.grid.drawing import columns
from cijie.webapp.i18n import t, tn
from cijie.webapp.views.compare import cards


class SteeredRows(NamedTuple):
    """One model's rows, with the dictionaries and without."""

    rows: Rows
    plain: Rows


class RowName(NamedTuple):
    criterion: str
    model: str


@dataclass(frozen=True)
class Comparison:
    by_model: Mapping[str, SteeredRows]
    reference: str = ""
    fold: bool = False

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
        return [group for scope in scopes for group in layout.identical_readings(scope)]

    def yardsticks(self, criterion: str) -> list[Segmentation]:
        """The rows against which a criterion's words are marked."""
        if self.pairs_models:
            return list(self.under(criterion).values())
        return list((self.under(self.reference) or self.rows).values())


def headline(comparison: Comparison) -> str:
    if comparison.pairs_models:
        criteria = comparison.criteria
        differing = sum(len(set(comparison.under(name).values())) > 1 for name in criteria)
        if not differing:
            return t("**The models agree**")
        return t(
            "**The models differ** in {count} of {total} rows", count=differing, total=len(criteria)
        )
    readings = len(layout.identical_readings(comparison.rows))
    if readings == 1:
        return t("**One reading**")
    gaps = len(layout.Grid(comparison.rows.values()).disputed_gaps)
    disputed = tn("{count} disputed gap", "{count} disputed gaps", gaps)
    return f"{t('**{count} different readings**', count=readings)} · {disputed}"


def grid_content(comparison: Comparison, lexicon: Lexicon) -> dict[str, object]:
    grid = layout.Grid(comparison.rows.values())
    groups = comparison.groups()
    rows = [_row(comparison, grid, group) for group in groups]
    for row, group, above in zip(rows[1:], groups[1:], groups, strict=False):
        begins = group[0].criterion != above[0].criterion
        row["apart"] = begins and (comparison.pairs_models or group[0].criterion == UNC)
    votes = grid.votes
    return {
        "text": grid.text,
        "columns": columns(grid),
        "wrapPoints": grid.wrap_points,
        "disputes": {gap: votes[gap] for gap in grid.disputed_gaps},
        "voters": len(grid.rows),
        "rows": rows,
        "takesReference": not comparison.pairs_models,
        "evidence": _evidence(lexicon, comparison.criteria, grid.rows),
        "legend": _legend(comparison, rows),
    }


def _row(comparison: Comparison, grid: layout.Grid, group: Sequence[RowName]) -> dict[str, Any]:
    members = [comparison.by_model[model].rows[criterion] for criterion, model in group]
    plains = [comparison.by_model[model].plain[criterion] for criterion, model in group]
    row, criteria = members[0], list(dict.fromkeys(source.criterion for source in group))
    probabilities = layout.least_sure([grid.probabilities(member) for member in members])
    before = {
        span: " ".join(layout.words_over(plain, span))
        for plain in plains
        for span in changed_words(plain, row)
    }
    marks = layout.minority_words(row, comparison.yardsticks(criteria[0]))
    words = [
        {
            "first": word[0],
            "past": word[1],
            "confidence": round(layout.confidence(probabilities, word), 3),
            "marked": marked,
            "before": before.get(span, ""),
        }
        for word, span, marked in zip(grid.words(row), row.spans, marks, strict=True)
    ]
    notes = [" = ".join(source.model for source in group)] if comparison.pairs_models else []
    notes += [f"≈ {corpus}" for corpus in _resembled(members[-1])[:1]]
    notes += [t("reference")] if criteria == [comparison.reference] else []
    return {
        "criteria": [
            {
                "criterion": name,
                "label": label(name),
                "about": _about(name, members[-1]),
                "isReference": name == comparison.reference,
            }
            for name in criteria
        ],
        "note": " · ".join(notes),
        "gloss": cards.gloss(criteria[0]) if len(criteria) == 1 else "",
        "apart": False,
        "probabilities": [round(chance, 3) for chance in probabilities],
        "words": words,
    }


def _resembled(row: Segmentation) -> list[str]:
    return sorted(row.resemblance, key=row.resemblance.__getitem__, reverse=True)


def _about(criterion: str, row: Segmentation) -> str:
    shares = ", ".join(f"{name} {row.resemblance[name]:.0%}" for name in _resembled(row)[:3])
    return (
        f"{cards.summary(criterion)}\n≈ {shares}" if criterion == UNC else cards.summary(criterion)
    )


def _evidence(
    lexicon: Lexicon, criteria: Sequence[str], rows: Sequence[Segmentation]
) -> dict[str, object]:
    strings = sorted({word for row in rows for word in row.words})
    return {
        name: {
            "corpus": t("all corpora") if name == UNC else name,
            "counts": {
                string: (found.whole, found.inside_longer_word, found.cut)
                for string, found in lexicon.evidence(strings, name).items()
            },
        }
        for name in criteria
        if name in lexicon.rows
    }


def _legend(comparison: Comparison, rows: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    if comparison.pairs_models:
        marked = t("not a word for the other model")
    elif comparison.reference:
        marked = t("not a word in {row}", row=label(comparison.reference))
    else:
        marked = t("a minority reading")
    legend = {
        "disputed": t("disputed gap, and how many rows cut it"),
        "marked": marked,
        "unsure": t("unsure cut"),
        "near": t("nearly cut"),
    }
    if any(word["before"] for row in rows for word in row["words"]):
        legend["changed"] = t("changed by your dictionary")
    return legend
