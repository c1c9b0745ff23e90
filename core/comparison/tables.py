"""An analysis as tables, under the column names that exports keep for good."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from cijie.core.arrays import Ints
from cijie.core.comparison.analysis import Analysis
from cijie.core.comparison.candidates import Candidate
from cijie.core.comparison.concordance import Line
from cijie.core.comparison.corpus import HELD_GRADES
from cijie.core.comparison.disagreements import Disagreements, Variant
from cijie.core.comparison.statistics import WordCounts, training_counts, training_cuts
from cijie.core.text.grades import Grade

# A row's columns are prefixed, since a user may call her own criterion `word` or `kind`.
COUNT_PREFIX, GRADE_PREFIX, CONFIDENCE_PREFIX = "count_", "grade_", "confidence_"
WHOLE_PREFIX, CUT_PREFIX = "corpus_whole_", "corpus_cut_"
_MOST_LINES = 1000  # which fit in a cell of Excel


def describe(readings: Iterable[tuple[str, Sequence[str]]]) -> str:
    """`一|个 (AS CTB6); 一个 (PKU)`."""
    return "; ".join(f"{reading} ({' '.join(names)})" for reading, names in readings)


def disagreements_table(
    analysis: Analysis, disagreements: Disagreements, numbers: Ints
) -> pd.DataFrame:
    """A line for each variant: how often each row chose it, and what its corpus does."""
    names, lexicon = disagreements.criteria, analysis.words.lexicon
    lines, examples = [], []
    variants: list[Variant] = []
    for found in disagreements.described(numbers.tolist()):
        shared = (found.string, str(found.kind), found.frequency, found.undisputed)
        lines += [(*shared, one.reading, " ".join(one.usual)) for one in found.variants]
        variants += found.variants
        examples += [found.example] * len(found.variants)
    columns: dict[str, Any] = {
        COUNT_PREFIX + name: [one.counts.get(name, 0) for one in variants] for name in names
    }
    entries = lexicon.lookup(examples)
    for name in filter(lexicon.rows.__contains__, names):
        whole, cut = training_counts(lexicon, entries, name), training_cuts(lexicon, entries, name)
        columns[WHOLE_PREFIX + name] = whole
        columns[CUT_PREFIX + name] = pd.arrays.IntegerArray(cut, entries < 0)
    for name in filter(analysis.corpus.graded.__contains__, names):
        columns[GRADE_PREFIX + name] = [_text(one.grades.get(name)) for one in variants]
        columns[CONFIDENCE_PREFIX + name] = [one.confidence.get(name) for one in variants]
    header = ["string", "kind", "frequency", "undisputed", "variant", "chosen_by"]
    return pd.concat([pd.DataFrame(lines, columns=header), pd.DataFrame(columns)], axis=1)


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
    """A line for each word, with its frequency under every row and in that row's corpus."""
    columns: dict[str, Any] = {"word": [words.words[number] for number in numbers.tolist()]}
    for name, counts in zip(words.criteria, words.counts[:, numbers], strict=True):
        columns[COUNT_PREFIX + name] = counts
    for name in filter(words.lexicon.rows.__contains__, words.criteria):
        columns[WHOLE_PREFIX + name] = training_counts(words.lexicon, words.entries[numbers], name)
    for name in words.graded:
        row = words.criteria.index(name)
        codes, confidence = words.grades[row, numbers], words.confidence[row, numbers]
        columns[GRADE_PREFIX + name] = [_text(HELD_GRADES[code]) for code in codes.tolist()]
        columns[CONFIDENCE_PREFIX + name] = np.where(
            codes, confidence.astype(float).round(3), np.nan
        )
    return pd.DataFrame(columns)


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


def _text(grade: Grade | None) -> str | None:
    return grade and grade.value
