"""The one description of a grid, from which the screen and every export are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import repeat
from typing import NamedTuple

from cijie.core.criteria import UNC, label
from cijie.core.grid import columns as layout
from cijie.core.grid.view import Comparison, RowName
from cijie.core.steering.outcomes import changed_words
from cijie.core.text.grades import Explanation, Grade
from cijie.core.translation import ENGLISH, Translator


class Mark(StrEnum):
    DISPUTED = "disputed"
    MARKED = "marked"
    UNSURE = "unsure"
    CONTRADICTED = "contradicted"
    CHANGED = "changed"


class WordGrade(NamedTuple):
    grade: Grade
    confidence: float
    reason: Explanation | None


class FigureWord(NamedTuple):
    first: int  # column
    past: int
    verdict: WordGrade | None  # None in a row that is not graded
    marked: bool
    before: str  # its characters as they were cut without the dictionaries, if that differs

    @property
    def construction(self) -> str:
        return self.verdict.reason.construction if self.verdict and self.verdict.reason else ""


class FigureRow(NamedTuple):
    criteria: list[str]  # several, where identical rows are folded
    reference: str  # the one of them, if any, against which the other rows are marked
    note: str
    resemblance: list[tuple[str, float]]  # the corpora that the text is like, the likest first
    apart: bool  # whether space sets it off from the row above
    words: list[FigureWord]


@dataclass(frozen=True)
class GridFigure:
    grid: layout.Grid
    rows: list[FigureRow]
    disputes: dict[int, int]  # how many rows cut at each disputed gap
    pairs_models: bool
    headline: str  # with its gist between ** and **
    legend: dict[Mark, str]
    added: list[str]  # the rows that are no model's
    warning: str  # on a text that is unlike the training text


def describe(comparison: Comparison, t: Translator = ENGLISH) -> GridFigure:
    grid = layout.Grid(comparison.rows.values())
    groups = comparison.groups()
    rows = [
        _row(comparison, grid, group, above, t)
        for group, above in zip(groups, [groups[0], *groups], strict=False)
    ]
    votes = grid.votes
    disputes = {gap: votes[gap] for gap in grid.disputed_gaps}
    headline = _headline(comparison, len(disputes), t)
    legend = _legend(comparison, rows, t)
    added, warning = list(comparison.added), _warning(comparison, t)
    return GridFigure(
        grid, rows, disputes, comparison.pairs_models, headline, legend, added, warning
    )


def _row(
    comparison: Comparison,
    grid: layout.Grid,
    group: Sequence[RowName],
    above: Sequence[RowName],
    t: Translator,
) -> FigureRow:
    members = [comparison.by_model[model].rows[criterion] for criterion, model in group]
    plains = [comparison.by_model[model].plain[criterion] for criterion, model in group]
    row, criteria = members[0], list(dict.fromkeys(source.criterion for source in group))
    before = {
        span: " ".join(layout.words_over(plain, span))
        for plain in plains
        for span in changed_words(plain, row)
    }
    marks = layout.minority_words(row, comparison.yardsticks(criteria[0]))
    verdicts = _verdicts(comparison, group) or [None] * len(row)
    words = [
        FigureWord(*word, verdict, marked, before.get(span, ""))
        for word, span, verdict, marked in zip(
            grid.words(row), row.spans, verdicts, marks, strict=True
        )
    ]
    reference = comparison.reference if comparison.reference in criteria else ""
    resemblance = sorted(members[-1].resemblance.items(), key=lambda item: -item[1])
    if comparison.by_model[group[-1].model].is_unfamiliar:
        resemblance = []  # the classifier must pick a corpus, however unlike all of them it is
    notes = [" = ".join(source.model for source in group)] if comparison.pairs_models else []
    notes += [f"≈ {corpus}" for corpus, _ in resemblance[:1]]
    notes += filter(None, [comparison.added.get(criteria[0])])
    notes += [t("reference")] if criteria == [reference] else []
    apart = criteria[0] != above[0].criterion and (comparison.pairs_models or criteria[0] == UNC)
    apart |= criteria[0] in comparison.added and above[0].criterion not in comparison.added
    return FigureRow(criteria, reference, " · ".join(notes), resemblance, apart, words)


def _verdicts(comparison: Comparison, group: Sequence[RowName]) -> Sequence[WordGrade | None]:
    """For each word, the worst that any graded member of the group has."""
    by_member = []
    for criterion, model in group:
        cuts = comparison.by_model[model]
        row = cuts.rows[criterion]
        if row.grades and row.confidence:
            reasons = cuts.reasons.get(criterion) or repeat(None)
            by_member.append(map(WordGrade, row.grades, row.confidence, reasons))
    return [
        max(word, key=lambda v: (v.grade.code, -v.confidence))
        for word in zip(*by_member, strict=True)
    ]


def _warning(comparison: Comparison, t: Translator) -> str:
    models = [model for model, cuts in comparison.by_model.items() if cuts.is_unfamiliar]
    warning = t(
        "This text is unlike the training text of {model}: it may be of another variety, period "
        "or field. Expect more errors than the grades and the confidence suggest.",
        model=" / ".join(models),
    )
    return warning if models else ""


def _headline(comparison: Comparison, gaps: int, t: Translator) -> str:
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
    disputed = t("1 disputed gap") if gaps == 1 else t("{count} disputed gaps", count=gaps)
    return f"{t('**{count} different readings**', count=readings)} · {disputed}"


def _legend(comparison: Comparison, rows: Sequence[FigureRow], t: Translator) -> dict[Mark, str]:
    if comparison.pairs_models:
        marked = t("not a word for the other model")
    elif comparison.reference:
        marked = t("not a word in {row}", row=label(comparison.reference))
    else:
        marked = t("a minority reading")
    legend = {Mark.DISPUTED: t("disputed gap, and how many rows cut it"), Mark.MARKED: marked}
    if any(word.verdict for row in rows for word in row.words):
        legend[Mark.UNSURE] = t("unsure: may be the model's error")
        legend[Mark.CONTRADICTED] = t("its corpus does otherwise")
    if any(word.before for row in rows for word in row.words):
        legend[Mark.CHANGED] = t("changed by your dictionary")
    return legend
