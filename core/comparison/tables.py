"""An analysis as tables, under the column names that exports keep for good."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

import pandas as pd

from cijie.core.arrays import Ints
from cijie.core.comparison.analysis import Analysis
from cijie.core.comparison.candidates import Candidate
from cijie.core.comparison.concordance import Line
from cijie.core.comparison.disagreements import Disagreements
from cijie.core.comparison.statistics import WordCounts

COUNT_PREFIX = "count_"
_MOST_LINES = 1000  # which fit in a cell of Excel


def describe(readings: Iterable[tuple[str, Sequence[str]]]) -> str:
    """`一|个 (AS CTB6); 一个 (PKU)`."""
    return "; ".join(f"{reading} ({' '.join(names)})" for reading, names in readings)


def disagreements_table(disagreements: Disagreements, numbers: Ints) -> pd.DataFrame:
    """A line for each variant, with how often each criterion chose it."""
    names = disagreements.criteria
    lines = []
    for number in numbers.tolist():
        disagreement = disagreements[number]
        shared = (
            disagreement.string,
            str(disagreement.kind),
            disagreement.frequency,
            disagreement.undisputed,
        )
        for variant in disagreement.variants:
            counts = (variant.counts.get(name, 0) for name in names)
            lines.append((*shared, variant.reading, " ".join(variant.usual), *counts))
    header = ["string", "kind", "frequency", "undisputed", "variant", "chosen_by"]
    return pd.DataFrame(lines, columns=[*header, *map(_count_column, names)])


def agreement_table(analysis: Analysis) -> pd.DataFrame:
    """A line for each ordered pair of different rows."""
    lines = [
        (first, second, analysis.agreement[a, b])
        for a, first in enumerate(analysis.criteria)
        for b, second in enumerate(analysis.criteria)
        if a != b
    ]
    return pd.DataFrame(lines, columns=["criterion", "other", "word_f1"])


def closest_table(analysis: Analysis) -> pd.DataFrame:
    lines = [(name, " ".join(found.criteria), found.f1) for name, found in analysis.closest.items()]
    return pd.DataFrame(lines, columns=["row", "closest", "word_f1"])


def changes_table(analysis: Analysis) -> pd.DataFrame:
    """A line for each way in which an outside row differs from the text."""
    lines = [
        (
            name,
            text,
            given,
            len(where),
            " ".join(map(str, list(dict.fromkeys(where))[:_MOST_LINES])),
        )
        for name, changes in analysis.corpus.added.items()
        for text, given, where in changes
    ]
    return pd.DataFrame(lines, columns=["row", "text", "given", "frequency", "lines"])


def statistics_table(words: WordCounts, *, punctuation: bool = False) -> pd.DataFrame:
    return pd.DataFrame(
        {"criterion": name, **asdict(words.statistics(name, punctuation=punctuation))}
        for name in words.criteria
    )


def words_table(words: WordCounts, numbers: Ints) -> pd.DataFrame:
    """A line for each word, with its frequency under every row."""
    columns = list(map(_count_column, words.criteria))
    table = pd.DataFrame(words.counts[:, numbers].T, columns=columns)
    table.insert(0, "word", [words.words[number] for number in numbers.tolist()])
    return table


def candidates_table(candidates: Sequence[Candidate]) -> pd.DataFrame:
    lines = [
        (c.term, c.frequency, str(c.reason), c.kept_whole, c.usual_cut, c.training_count)
        for c in candidates
    ]
    header = ["term", "frequency", "reason", "kept_whole", "usual_cut", "training_count"]
    return pd.DataFrame(lines, columns=header)


def concordance_table(lines: Sequence[Line]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (x.source, x.number, x.left, x.match, x.right, describe(x.readings.items()))
            for x in lines
        ],
        columns=["source", "line", "left", "match", "right", "variants"],
    )


def _count_column(criterion: str) -> str:
    """Prefixed, since a user may call her own criterion `word` or `kind`."""
    return COUNT_PREFIX + criterion
