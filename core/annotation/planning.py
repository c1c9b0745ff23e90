"""From a text to a project's queue of sentences, each with its starting cuts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cijie.core.annotation.work import (
    LONGEST_SENTENCE,
    MOST_SENTENCES,
    Order,
    Sentence,
    doubt,
    shuffled,
)
from cijie.core.criteria import UNC
from cijie.core.engine import Engine
from cijie.core.errors import CijieError
from cijie.core.progress import Progress, unwatched
from cijie.core.rows import GivenRow, ModelRows, RowSource, ToolRow, cut_lines
from cijie.core.text.segmentation import Segmentation

# Starting points other than a criterion. No criterion's name has brackets like these.
IMPORTED_CUTS = "(imported)"
NO_CUTS = "(no cuts)"


@dataclass(frozen=True)
class Plan:
    start: str  # a criterion, IMPORTED or NO_CUTS
    order: Order = Order.TEXT
    seed: int = 1
    size: int | None = None  # the first so many in that order

    @property
    def criterion(self) -> str | None:
        """The one that makes the starting cuts, if a model does."""
        return None if self.start in (IMPORTED_CUTS, NO_CUTS) else self.start


def plan_sentences(
    plan: Plan,
    lines: Sequence[str | Segmentation],
    engine: Engine,
    report: Progress = unwatched,
) -> list[Sentence]:
    """The queue. Blank lines are left out, and the others keep their numbers."""
    texts = {n: line if isinstance(line, str) else line.text for n, line in enumerate(lines, 1)}
    queue = [number for number, text in texts.items() if text.strip()]
    _check_size(min(len(queue), plan.size or len(queue)))
    if plan.order is Order.RANDOM:
        queue = shuffled(queue, plan.seed)
    if plan.order is not Order.LEAST_CERTAIN:
        queue = queue[: plan.size]
    for number in queue:
        check_length(number, texts[number])

    def cut(source: RowSource) -> dict[int, Segmentation]:
        results = cut_lines([texts[number] for number in queue], [source], report)
        return {n: row for n, rows in zip(queue, results, strict=True) for row in rows.values()}

    predicted: dict[int, Segmentation] = {}
    if plan.criterion or plan.order is Order.LEAST_CERTAIN:
        predicted = cut(ModelRows(engine, [plan.criterion or UNC]))
    if plan.order is Order.LEAST_CERTAIN:
        queue = sorted(queue, key=lambda number: -doubt(predicted[number]))[: plan.size]
    if plan.start == NO_CUTS:
        predicted = cut(ToolRow(NO_CUTS, str.split))
    elif plan.start == IMPORTED_CUTS:
        predicted = cut(GivenRow(IMPORTED_CUTS, (_imported(n, lines[n - 1]) for n in queue)))
    return [Sentence(number, predicted[number]) for number in queue]


def shared_starts(starts: Mapping[str, str | None]) -> dict[str, list[str]]:
    """The annotators who corrected the same cuts, by where those came from."""
    groups = defaultdict(list)
    for name, start in starts.items():
        if start and start != NO_CUTS:
            groups[start].append(name)
    return {start: names for start, names in groups.items() if len(names) > 1}


def check_length(line: int, text: str) -> None:
    if len(text) > LONGEST_SENTENCE:
        raise CijieError(
            "Line {line} has {count} characters, and the editor takes {limit}. "
            "Put one sentence on each line.",
            line=line,
            count=len(text),
            limit=LONGEST_SENTENCE,
        )


def _check_size(count: int) -> None:
    if not count:
        raise CijieError("The text has no sentences to annotate.")
    if count > MOST_SENTENCES:
        raise CijieError(
            "A project holds up to {limit} sentences, and this would have {count}. Take a sample.",
            limit=MOST_SENTENCES,
            count=count,
        )


def _imported(number: int, line: str | Segmentation) -> Segmentation:
    if isinstance(line, str):
        raise CijieError(
            "Line {line} of the text has no cuts to import. Choose another starting point.",
            line=number,
        )
    return line
