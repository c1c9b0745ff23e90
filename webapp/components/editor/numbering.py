"""Where a line of the text stands in an annotator's editor."""

from itertools import accumulate

from cijie.webapp.state import workspace
from cijie.workbench import annotations
from cijie.workbench.projects import Annotator


def sentence_numbers(annotator: Annotator) -> dict[int, int]:
    """For each line that she has saved, its number among the sentences of her share."""
    statuses = annotations.statuses(workspace(), annotator)
    counted = list(accumulate(int(status is not None) for status in statuses))
    saved = annotations.saved(workspace(), annotator)
    return {annotation.line: counted[position] for position, annotation in saved.items()}
