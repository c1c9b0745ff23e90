"""One output against its gold: the figures that `cijie score` prints."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from cijie.core.formats.records import Record
from cijie.core.outside.aligned import align_row, warn_of_changes
from cijie.core.outside.changes import TextChange
from cijie.core.scoring.bootstrap import estimates
from cijie.core.scoring.counts import Counts, count_each, total
from cijie.core.scoring.inputs import sentences_of
from cijie.core.scoring.mistakes import Mistake, MistakeTally


@dataclass(frozen=True)
class ScoreReport:
    """Shares from 0 to 1. One is None where it is undefined, or needs the training words."""

    precision: float | None
    recall: float | None
    f1: float | None
    oov_rate: float | None
    oov_recall: float | None
    iv_recall: float | None
    counts: Counts
    intervals: dict[str, tuple[float, float]]  # 95%, for f1 and oov_recall
    errors: list[Mistake]
    changes: list[TextChange]  # where the output's text differs from the gold's
    left_out: int  # the gold's words that those changes leave unscored


def score_records(
    gold: Sequence[Record], output: Sequence[Record], known: Container[str] | None, errors: int
) -> ScoreReport:
    """`errors` is how many of the commonest mistakes to list."""
    row = align_row(next((record.source for record in output), ""), gold, output)
    warn_of_changes([row])
    whole = sentences_of(gold)
    pairs = [row.scorable(line, sentence) for line, sentence in enumerate(whole)]
    wanted, given = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    sentences = count_each(wanted, given, known)
    counts = total(sentences)
    tally = MistakeTally()
    if errors:
        tally.add(wanted, given)
    return ScoreReport(
        precision=counts.precision,
        recall=counts.recall,
        f1=counts.f1,
        oov_rate=None if known is None else counts.oov_rate,
        oov_recall=counts.oov_recall,
        iv_recall=None if known is None else counts.iv_recall,
        counts=counts,
        intervals={
            measure: (low, high)
            for measure, (_, low, high) in estimates(sentences).items()
            if measure != "error_rate"
        },
        errors=tally.most_common(errors),
        changes=list(row.changes),
        left_out=sum(map(len, whole)) - counts.gold,
    )
