"""A user's gold against every row of a model, and against other tools' output."""

import hashlib
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from cijie.core.criteria import UNC
from cijie.core.engine import Engine, Rows
from cijie.core.errors import CijieError
from cijie.core.models.lexicon import Lexicon
from cijie.core.outside.aligned import AlignedRow
from cijie.core.outside.changes import TextChange
from cijie.core.progress import Progress, unwatched
from cijie.core.rows import ModelRows, RowSource, cut_lines
from cijie.core.scoring.bootstrap import Estimate, differences, estimates
from cijie.core.scoring.closest import Closest, closest_standard
from cijie.core.scoring.counts import Counts, count, count_each
from cijie.core.scoring.mistakes import Mistake, MistakeTally
from cijie.core.text.segmentation import Segmentation

MOST_CHARACTERS = 2_000_000
MOST_MISTAKES = 200


class Setting(StrEnum):
    PLAIN = "plain"
    DICTIONARIES = "dictionaries"
    TOOL = "tool"


@dataclass(frozen=True, eq=False)
class Score:
    name: str  # a criterion, or a tool's file
    setting: Setting
    by_sentence: NDArray[np.int32]  # the fields of `Counts`, kept for paired intervals
    estimates: Mapping[str, Estimate]
    mistakes: Sequence[Mistake]
    closest: Closest | None = None  # of a tool
    changes: Sequence[TextChange] = ()  # that a tool made in the text, the commonest

    @property
    def counts(self) -> Counts:
        return Counts(*self.by_sentence.sum(axis=0).tolist())


@dataclass(frozen=True)
class Scorecard:
    gold_checksum: str
    scores: Sequence[Score]  # the best F1 first


def score_gold(
    gold: Sequence[Segmentation],
    engine: Engine,
    tools: Sequence[RowSource] = (),
    known_words: Container[str] | None = None,
    report: Progress = unwatched,
) -> Scorecard:
    """Every row, with and without the engine's dictionaries, and each tool.

    With no word list, a word is OOV when none of the model's corpora has it. One vocabulary
    serves all rows, so that their OOV recall is over the same words.
    """
    require_scorable(gold)
    known = training_words(engine.model.lexicon, gold) if known_words is None else known_words
    sources = [(Setting.TOOL, tool) for tool in tools]
    sources.append((Setting.PLAIN, ModelRows(Engine(engine.model), engine.model.criteria)))
    if engine.dictionaries:
        sources.append((Setting.DICTIONARIES, ModelRows(engine, engine.model.criteria)))

    # Each source has tallies of its own, since two may give a row of one name.
    tallies = [defaultdict[str, _Tally](lambda: _Tally(known)) for _ in sources]
    lines = [sentence.text for sentence in gold]
    streams = [cut_lines(lines, [source], report) for _, source in sources]
    for line, (sentence, *results) in enumerate(zip(gold, *streams, strict=True)):
        standards = results[len(tools)]
        for (setting, source), by_row, rows in zip(sources, tallies, results, strict=True):
            if isinstance(source, AlignedRow):
                by_row[source.name].add(*source.scorable(line, sentence))
            for name, row in rows.items():
                if not isinstance(source, AlignedRow):
                    by_row[name].add(sentence, row)
                if setting is Setting.TOOL:
                    by_row[name].liken(row, standards)
    scores = [
        tally.score(name, setting, source.changes if isinstance(source, AlignedRow) else ())
        for (setting, source), by_row in zip(sources, tallies, strict=True)
        for name, tally in by_row.items()
    ]
    scores.sort(key=lambda score: -score.estimates["f1"].value)
    return Scorecard(gold_checksum(gold), scores)


def require_scorable(gold: Sequence[Segmentation]) -> None:
    if not any(map(len, gold)):
        raise CijieError("The gold has no words to score.")
    if (size := sum(len(sentence.text) for sentence in gold)) > MOST_CHARACTERS:
        raise CijieError(
            "The gold has {size:,} characters, and this page scores up to {limit:,}. Use "
            "`cijie evaluate` for more.",
            size=size,
            limit=MOST_CHARACTERS,
        )


def training_words(lexicon: Lexicon, gold: Sequence[Segmentation]) -> set[str]:
    """The gold's words that are a word somewhere in the model's training text."""
    words = sorted({"".join(word.split()) for sentence in gold for word in sentence.words})
    return {word for word, seen in lexicon.evidence(words, UNC).items() if seen.whole}


def gold_checksum(gold: Sequence[Segmentation]) -> str:
    """Equal for the same words in the same sentences, whatever file they came in."""
    text = "\n".join(map(str, gold))
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def compare_scores(first: Score, second: Score) -> dict[str, Estimate]:
    """First minus second, on one gold. OOV recall is left out if their OOV words differ."""
    left, right = ([Counts(*row) for row in s.by_sentence.tolist()] for s in (first, second))
    found = differences(left, right)
    if [counts.oov for counts in left] != [counts.oov for counts in right]:
        found.pop("oov_recall", None)
    return found


class _Tally:
    def __init__(self, known: Container[str]) -> None:
        self._known = known
        self._sentences: list[Counts] = []
        self._mistakes = MistakeTally()
        self._likeness = defaultdict[str, Counts](Counts)

    def add(self, gold: Segmentation, output: Segmentation) -> None:
        self._sentences += count_each([gold], [output], self._known)
        self._mistakes.add([gold], [output])

    def liken(self, output: Segmentation, standards: Rows) -> None:
        for name, row in standards.items():
            self._likeness[name] += count(row, output)

    def score(self, name: str, setting: Setting, changes: Sequence[TextChange]) -> Score:
        table = np.array([counts.fields for counts in self._sentences], dtype=np.int32)
        mistakes = self._mistakes.most_common(MOST_MISTAKES)
        closest = closest_standard({n: counts.f1 or 0 for n, counts in self._likeness.items()})
        return Score(
            name,
            setting,
            table,
            estimates(self._sentences),
            mistakes,
            closest,
            list(changes[:MOST_MISTAKES]),
        )
